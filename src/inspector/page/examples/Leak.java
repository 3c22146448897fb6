import java.util.ArrayList;
import java.util.List;

public class Leak {
    static List<Request> seen =
        new ArrayList<>();

    public static void main(String[] args) {
        while (true) {
            Request request = new Request();
            seen.add(request); // Never removed.
        }
    }
}

class Request {
    byte[] body = new byte[200_000];
}

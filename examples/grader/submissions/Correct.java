public class Correct {
    public static void main(String[] args) throws Exception {
        String[] words = new String(System.in.readAllBytes()).trim().split(" ");
        System.out.println(Integer.parseInt(words[0]) + Integer.parseInt(words[1]));
    }
}

public class Ageing {
    public static void main(String[] args) {
        Node keeper = new Node(new Node(null));
        for (int i = 0; i < 60; i++) {
            byte[] garbage = new byte[100_000];
        }
        System.out.println(keeper.next);
    }
}

class Node {
    Node next;

    Node(Node next) {
        this.next = next;
    }
}

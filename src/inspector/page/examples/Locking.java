public class Locking {
    static Account account = new Account();

    public static void main(String[] args)
            throws Exception {
        Thread other = new Thread(
            () -> account.deposit(5), "other");
        synchronized (account) {
            other.start();
            while (other.getState() != Thread.State.BLOCKED) {
                Thread.yield();
            }
            account.deposit(10);
        }
        other.join();
        System.out.println(account.balance);
    }
}

class Account {
    int balance;

    synchronized void deposit(int amount) {
        balance += amount;
    }
}

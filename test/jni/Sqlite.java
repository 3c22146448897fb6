import java.sql.*;
import org.sqlite.Function;

/** A real JNI library: sqlite-jdbc, with a SQL function written in Java. */
public class Sqlite {
  public static void main(String[] args) throws Exception {
    try (Connection db = DriverManager.getConnection("jdbc:sqlite::memory:"); Statement statement = db.createStatement()) {
      Function.create(db, "shout", new Function() {
        protected void xFunc() throws SQLException { result(value_text(0).toUpperCase() + "!"); }
      });
      statement.execute("create table sweets (id integer primary key, name text unique, price real, photo blob)");
      try (PreparedStatement insert = db.prepareStatement("insert into sweets values (?, ?, ?, ?)")) {
        for (int id = 0; id < Integer.getInteger("rows", 300); id++) {
          insert.setLong(1, id + (1L << 60));
          insert.setString(2, "달고나 no. " + id);
          insert.setDouble(3, id / 8.0);
          insert.setBytes(4, new byte[] {(byte) id, 1});
          insert.executeUpdate();
        }
      }
      ResultSet rows = statement.executeQuery("select id, shout(name), price, photo from sweets order by name");
      long hash = 0;
      for (int row = 0; rows.next(); row++) {
        String line = rows.getLong(1) + " " + rows.getString(2) + " " + rows.getDouble(3) + " " + rows.getBytes(4)[0];
        if (row < 3) System.out.println(line);
        hash = 31 * hash + line.hashCode();
      }
      System.out.println(hash);
      try {
        statement.execute("insert into sweets (name) values ('달고나 no. 1')");
      } catch (SQLException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}

import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import java.util.stream.IntStream;
import javax.servlet.http.*;
import org.eclipse.jetty.server.*;
import org.eclipse.jetty.servlet.*;

/** H2 fills a file database and opens it again, and Jetty serves queries of it and a file to several clients at once. */
public class Shop extends HttpServlet {
    static Connection open() throws SQLException {
        return DriverManager.getConnection("jdbc:h2:./data/shop", "sa", "");
    }

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try (Connection connection = open(); ResultSet rows = connection.createStatement().executeQuery(request.getReader().readLine())) {
            while (rows.next()) response.getWriter().print(rows.getString(1) + "=" + rows.getString(2) + " ");
        } catch (SQLException e) {
            response.setStatus(400);
        }
    }

    static String fetch(String url, String body) {
        try {
            var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
            connection.setDoOutput(body != null);
            if (body != null) connection.getOutputStream().write(body.getBytes());
            return connection.getResponseCode() == 200 ? new String(connection.getInputStream().readAllBytes()) : connection.getResponseMessage();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        try (Connection connection = open(); Statement statement = connection.createStatement()) {
            statement.execute("create table item(id int primary key, kind int, price decimal(9, 2))");
            statement.execute("insert into item select x, mod(x * x, 7), mod(x * 37, 1000) / 4.0 from system_range(1, 20000)");
            statement.execute("create index on item(kind); delete from item where mod(id, 11) = 0; shutdown compact");
        }
        Files.write(Files.createDirectory(Path.of("www")).resolve("numbers.txt"), IntStream.range(0, 100_000).mapToObj(Integer::toString).toList());

        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        var context = new ServletContextHandler(server, "/");
        context.setResourceBase("www");
        context.addServlet(Shop.class, "/query");
        context.addServlet(DefaultServlet.class, "/");
        server.start();
        String origin = "http://127.0.0.1:" + ((ServerConnector) server.getConnectors()[0]).getLocalPort();
        try (Connection keepsItOpen = open()) {
            System.out.println(fetch(origin + "/query", "select kind, sum(price) from item group by kind order by kind"));
            System.out.println(IntStream.range(0, 200).parallel()
                .mapToObj(id -> fetch(origin + "/query", "select id, price from item where id = " + id)).toList().hashCode());
            System.out.println(fetch(origin + "/query", "select nonsense"));
            System.out.println(fetch(origin + "/numbers.txt", null).hashCode() + " " + fetch(origin + "/none", null));
        }
        server.stop();
    }
}

package dev.allocpacer.it.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.jdbcx.JdbcConnectionPool;
import org.jspecify.annotations.Nullable;

/** The in-memory H2 table behind {@link ReportService}, read as Jackson trees. */
final class Orders {
  static final int ROWS = Integer.getInteger("rows", 300_000);

  private static final String SELECT = "select id, customer, status, cents, attrs from orders ";

  private final ObjectMapper json;
  private final JdbcConnectionPool database =
      JdbcConnectionPool.create(
          "jdbc:h2:mem:orders;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=10000", "sa", "");

  Orders(ObjectMapper json) throws SQLException {
    this.json = json;
    database.setMaxConnections(Integer.getInteger("conns", 64));
    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "create table orders(id int primary key, customer varchar, status varchar,"
              + " cents bigint, attrs varchar)");
      fill(connection);
    }
  }

  private static void fill(Connection connection) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("insert into orders values(?,?,?,?,?)")) {
      for (int i = 0; i < ROWS; i++) {
        insert.setInt(1, i);
        insert.setString(2, "customer-" + i * 7919L % 100_003);
        insert.setString(3, i % 3 == 0 ? "OPEN" : "SHIPPED");
        insert.setLong(4, i * 31L % 99_991);
        insert.setString(5, attributes(i));
        insert.executeUpdate();
      }
    }
  }

  private static String attributes(int i) {
    return ("{\"ship\":{\"city\":\"City"
            + i % 977
            + "\",\"zip\":\""
            + (10_000 + i % 89_999)
            + "\"},")
        + ("\"lines\":[{\"sku\":\"A" + i + "\",\"qty\":" + i % 9 + "},")
        + ("{\"sku\":\"B" + i + "\",\"qty\":2},{\"sku\":\"C" + i + "\",\"qty\":1}],")
        + "\"tags\":[\"web\",\"eu\"]}";
  }

  /** Returns one order. Touching it first needs its row lock. */
  @Nullable JsonNode row(int id, boolean touch) throws SQLException, IOException {
    try (Connection connection = database.getConnection()) {
      if (touch) {
        try (PreparedStatement update =
            connection.prepareStatement("update orders set cents=cents+1 where id=?")) {
          update.setInt(1, id);
          update.executeUpdate();
        }
      }
      try (PreparedStatement query = connection.prepareStatement(SELECT + "where id=?")) {
        query.setInt(1, id);
        try (ResultSet rows = query.executeQuery()) {
          return rows.next() ? toJson(rows) : null;
        }
      }
    }
  }

  /** Returns many orders as one tree, perhaps holding their row locks while it is built. */
  JsonNode export(int from, int count, boolean lock) throws SQLException, IOException {
    ArrayNode all = json.createArrayNode();
    String sql = SELECT + "where id>=? and id<?" + (lock ? " for update" : "");
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(!lock);
      try (PreparedStatement query = connection.prepareStatement(sql)) {
        query.setInt(1, from);
        query.setInt(2, from + count);
        try (ResultSet rows = query.executeQuery()) {
          while (rows.next()) {
            all.add(toJson(rows));
          }
        }
      }
      if (lock) {
        connection.commit();
      }
    }
    return all;
  }

  private ObjectNode toJson(ResultSet row) throws SQLException, IOException {
    return json.createObjectNode()
        .put("id", row.getInt(1))
        .put("customer", row.getString(2))
        .put("status", row.getString(3))
        .put("cents", row.getLong(4))
        .set("attrs", json.readTree(row.getString(5)));
  }
}

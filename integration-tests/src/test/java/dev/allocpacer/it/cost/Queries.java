package dev.allocpacer.it.cost;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A grouping query on an in-memory H2 table. As a program, it repeats the query until ended. */
final class Queries {
  private final PreparedStatement query;
  private int from;

  Queries() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "create table orders(id int primary key, customer varchar, amount decimal(9, 2)) as"
              + " select x, 'customer-' || mod(x, 50), x * 0.37 from system_range(1, 10000)");
    }
    query =
        connection.prepareStatement(
            "select customer, sum(amount), count(*) from orders where id between ? and ?"
                + " group by customer order by 2 desc");
  }

  long next() throws SQLException {
    from = (from + 37) % 9000;
    query.setInt(1, from);
    query.setInt(2, from + 500);
    long sum = 0;
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        sum += rows.getString(1).length() + rows.getBigDecimal(2).longValue();
      }
    }
    return sum;
  }

  public static void main(String[] args) throws SQLException {
    Queries queries = new Queries();
    while (true) {
      queries.next();
    }
  }
}

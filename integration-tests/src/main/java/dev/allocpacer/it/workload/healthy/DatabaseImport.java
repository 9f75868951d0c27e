package dev.allocpacer.it.workload.healthy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * Four jobs each parse a file and import it into an H2 database in memory, which ends at about 40 %
 * of a heap of 128 MB. The result is a sum over the table.
 */
public final class DatabaseImport {
  private static final String URL = "jdbc:h2:mem:import;LOCK_TIMEOUT=3000";
  private static final int FILES = 4;
  private static final int ROWS_PER_FILE = 12_000;

  private DatabaseImport() {}

  public static void main(String[] args) throws InterruptedException, SQLException {
    ExecutorService pool = Executors.newFixedThreadPool(FILES);
    try (Connection database = DriverManager.getConnection(URL);
        PreparedStatement create =
            database.prepareStatement("CREATE TABLE notes (id INT PRIMARY KEY, text VARCHAR)")) {
      create.execute();
      Job.run(
          () -> {
            Job.sum(
                IntStream.range(0, FILES).mapToObj(file -> pool.submit(() -> load(file))).toList());
            return checksum(database);
          });
    }
  }

  private static int load(int file) throws SQLException {
    List<String> notes =
        IntStream.range(0, ROWS_PER_FILE).mapToObj(line -> ("note " + line).repeat(100)).toList();
    try (Connection database = DriverManager.getConnection(URL);
        PreparedStatement insert = database.prepareStatement("INSERT INTO notes VALUES (?, ?)")) {
      database.setAutoCommit(false);
      for (int line = 0; line < notes.size(); line++) {
        insert.setInt(1, file * ROWS_PER_FILE + line);
        insert.setString(2, notes.get(line));
        insert.executeUpdate();
      }
      database.commit();
    }
    return notes.size();
  }

  private static long checksum(Connection database) throws SQLException {
    try (PreparedStatement query =
            database.prepareStatement("SELECT SUM(id + LENGTH(text)) FROM notes");
        ResultSet sum = query.executeQuery()) {
      return sum.next() ? sum.getLong(1) : 0;
    }
  }
}

package dev.allocpacer.it.hosts.spark;

import dev.allocpacer.it.workload.Clients;
import java.time.Duration;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/**
 * Spark SQL on loopback, with a cached data set. The argument is {@code batch} for one heavy job at
 * a time and nobody to protect, or {@code mixed} for two beside a dashboard's small queries. An
 * operation is 1,000 rows. Properties: rows, cacheRows, threads, job (collect or aggregate),
 * Spark's own, and those of {@link Clients}.
 */
public final class SparkJobs {
  private static final int ROWS = Integer.getInteger("rows", 500_000);
  private static final int CACHE_ROWS = Integer.getInteger("cacheRows", 1_200_000);
  private static final boolean AGGREGATES = "aggregate".equals(System.getProperty("job"));

  private final SparkSession spark =
      SparkSession.builder()
          .master(System.getProperty("spark.master", "local[4]"))
          .appName("hosts")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.ui.enabled", "false")
          .config("spark.scheduler.mode", "FAIR")
          .config("spark.sql.shuffle.partitions", "2")
          .config("spark.log.level", "WARN")
          .getOrCreate();

  private SparkJobs() {}

  public static void main(String[] args) throws InterruptedException {
    new SparkJobs().run(args[0].equals("mixed"));
  }

  private void run(boolean mixed) throws InterruptedException {
    JavaRDD<Row> cached = cache();
    Clients clients = new Clients(14);
    for (int i = 0; i < (mixed ? Integer.getInteger("threads", 2) : 1); i++) {
      clients.heavy((mixed ? "report-" : "etl-") + i, ROWS / 1000.0, this::heavyJob);
    }
    if (mixed) {
      clients.lightWithPauses("dashboard", Duration.ofMillis(50), this::lightQuery);
    }
    clients.printResult();
    // Spark would have dropped it if nothing referred to it.
    cached.unpersist();
    spark.stop();
  }

  private JavaRDD<Row> cache() {
    JavaRDD<Row> rows =
        spark.range(0, CACHE_ROWS, 1, 2).selectExpr("id", "concat('c-', id) s").javaRDD().cache();
    rows.count();
    return rows;
  }

  private void heavyJob() {
    spark.sparkContext().setLocalProperty("spark.scheduler.pool", "heavy");
    spark.sparkContext().setJobGroup("nightly-report", "nightly report", false);
    Dataset<Row> rows =
        spark
            .range(0, ROWS, 1, 2)
            .selectExpr(
                "id", "id % 50021 k", "concat('customer-', id * 7919) name", "id * 1.5d amount");
    if (AGGREGATES) {
      rows =
          rows.groupBy("k").agg(functions.collect_set("name").as("s")).selectExpr("sum(size(s))");
    }
    rows.collectAsList();
  }

  private void lightQuery() {
    spark.sparkContext().setLocalProperty("spark.scheduler.pool", "light");
    spark.sql("select id * 2 from range(0, 100, 1, 1) where id % 10 = 3").collectAsList();
  }
}

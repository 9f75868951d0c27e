package dev.allocpacer.it.routes;

import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs real servers, each in a class loader of its own. It obeys the lines {@code start NAME CLASS
 * PATH}, {@code hold}, {@code release} and {@code exit}.
 */
final class Servers {
  /** The size of each server's pool. */
  static final int THREADS = 4;

  static final String HOST = "127.0.0.1";

  private Servers() {}

  public static void main(String[] args) throws Exception {
    System.out.println("ready");
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null && !line.equals("exit"); line = in.readLine()) {
      String[] words = line.split(" ", 4);
      if (words[0].equals("start")) {
        System.out.println("port of " + words[1] + " " + start(words[1], words[2], words[3]));
      } else {
        System.setProperty(Work.HOLD, Boolean.toString(line.equals("hold")));
        System.out.println("told to " + line);
      }
    }
    System.exit(0);
  }

  private static Object start(String name, String type, String classPath) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      urls.add(new File(entry).toURI().toURL());
    }
    ClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    return loader.loadClass(type).getMethod("start", String.class).invoke(null, name);
  }
}

package dev.allocpacer.it.bench;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/** The files that {@link Application#QUARKUS_THUMBNAILS} scales down. */
final class Photos {
  private Photos() {}

  /** Writes a web-sized photo and one of 24 megapixels into a new folder. */
  static void writeTo(Path folder) {
    try {
      Files.createDirectories(folder);
      write(folder.resolve("small.jpg"), 640, 480);
      write(folder.resolve("huge.jpg"), 6000, 4000);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(Path file, int width, int height) throws IOException {
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    int[] line = new int[width];
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        line[x] = ((x / 24) << 16) + ((y / 16) << 8) + (x ^ y) % 32;
      }
      image.getRaster().setDataElements(0, y, width, 1, line);
    }
    ImageIO.write(image, "jpg", file.toFile());
  }
}

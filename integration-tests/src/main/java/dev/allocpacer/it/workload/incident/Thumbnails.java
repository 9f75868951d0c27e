package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.threads;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Node;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import javax.imageio.ImageIO;

/** A gallery asks for many thumbnails of 12-megapixel photos at once. Counts thumbnails. */
@SuppressWarnings("UnusedVariable") // Live data is there only to be kept.
final class Thumbnails implements FieldPattern {
  private final byte[] photo = photo();
  private final Node[] live = liveData(40);
  private final Web web;

  Thumbnails(FieldWork work) throws IOException {
    web = new Web(work, 50);
    web.route("/thumbnail", exchange -> thumbnail());
  }

  @Override
  public void start() {
    web.startUsers(threads(12), "/thumbnail", 1000);
  }

  private byte[] thumbnail() throws IOException {
    BufferedImage original = ImageIO.read(new ByteArrayInputStream(photo));
    BufferedImage small = new BufferedImage(320, 240, BufferedImage.TYPE_INT_RGB);
    Graphics2D graphics = small.createGraphics();
    graphics.drawImage(original, 0, 0, 320, 240, null);
    graphics.dispose();
    return jpeg(small);
  }

  private static byte[] photo() throws IOException {
    System.setProperty("java.awt.headless", "true");
    ImageIO.setUseCache(false);
    BufferedImage image = new BufferedImage(4000, 3000, BufferedImage.TYPE_3BYTE_BGR);
    Graphics2D graphics = image.createGraphics();
    graphics.setPaint(new GradientPaint(0, 0, Color.BLUE, 37, 23, Color.ORANGE, true));
    graphics.fillRect(0, 0, 4000, 3000);
    graphics.dispose();
    return jpeg(image);
  }

  private static byte[] jpeg(BufferedImage image) throws IOException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    ImageIO.write(image, "jpg", output);
    return output.toByteArray();
  }
}

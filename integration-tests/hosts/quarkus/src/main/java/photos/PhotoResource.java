package photos;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.imageio.ImageIO;

/** Describes photos, and makes thumbnails of the files in the working folder's {@code photos}. */
@Path("/photos")
public class PhotoResource {
  public record Photo(long id, String title, List<String> tags) {}

  /** A leak: nothing is ever evicted. */
  private static final Map<Long, List<Photo>> RELATED = new ConcurrentHashMap<>();

  @GET
  @Path("/{id}")
  public Photo details(long id) {
    return new Photo(id, "Photo " + id, List.of("holiday", "tag" + id % 50));
  }

  @GET
  @Path("/{id}/related")
  public List<Photo> related(long id) {
    return RELATED
        .computeIfAbsent(
            id,
            key -> {
              List<Photo> photos = new ArrayList<>();
              for (int i = 0; i < 1000; i++) {
                photos.add(details(key + i));
              }
              return photos;
            })
        .subList(0, 5);
  }

  @GET
  @Path("/{name}/thumbnail")
  @Produces("image/jpeg")
  public byte[] thumbnail(String name) throws IOException {
    if (!name.matches("\\w+")) {
      throw new NotFoundException();
    }
    BufferedImage source = ImageIO.read(new File("photos", name + ".jpg"));
    BufferedImage thumb =
        new BufferedImage(
            200, 200 * source.getHeight() / source.getWidth(), BufferedImage.TYPE_3BYTE_BGR);
    Graphics2D graphics = thumb.createGraphics();
    graphics.setRenderingHint(
        RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
    graphics.drawImage(source, 0, 0, thumb.getWidth(), thumb.getHeight(), null);
    graphics.dispose();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ImageIO.write(thumb, "jpg", out);
    return out.toByteArray();
  }
}

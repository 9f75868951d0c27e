package dev.allocpacer.pacing.safety;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamWriter;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Document;

class SafeJdkCodeTest {
  private static final String TEXT = "text ".repeat(10_000);

  interface Export {
    void writeTo(OutputStream out) throws Exception;
  }

  /** Stands where a buffer in memory would grow, and notes the JDK's frames that led there. */
  private static final class Sink extends OutputStream {
    private final List<StackTraceElement> frames = new ArrayList<>();

    @Override
    public void write(int one) {}

    @Override
    public void write(byte[] bytes, int offset, int length) {
      Stream.of(new Throwable().getStackTrace())
          .skip(1)
          .takeWhile(frame -> frame.getModuleName() != null)
          .forEach(frames::add);
    }
  }

  static List<Named<Export>> exports() {
    return List.of(
        Named.of("zip", SafeJdkCodeTest::zip),
        Named.of("gzip of objects", SafeJdkCodeTest::objects),
        Named.of("DOM", SafeJdkCodeTest::dom),
        Named.of("StAX", SafeJdkCodeTest::stax));
  }

  private static void zip(OutputStream out) throws Exception {
    ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out, 16));
    zip.putNextEntry(new ZipEntry("entry"));
    try (PrintWriter text = new PrintWriter(new OutputStreamWriter(zip, StandardCharsets.UTF_8))) {
      text.print(TEXT);
    }
  }

  private static void objects(OutputStream out) throws Exception {
    try (ObjectOutputStream objects = new ObjectOutputStream(new GZIPOutputStream(out))) {
      objects.writeObject(TEXT);
    }
  }

  private static void dom(OutputStream out) throws Exception {
    Document document = DocumentBuilderFactory.newInstance().newDocumentBuilder().newDocument();
    document.appendChild(document.createElement("root")).setTextContent(TEXT);
    TransformerFactory.newInstance()
        .newTransformer()
        .transform(new DOMSource(document), new StreamResult(out));
  }

  private static void stax(OutputStream out) throws Exception {
    XMLStreamWriter xml = XMLOutputFactory.newInstance().createXMLStreamWriter(out, "UTF-16");
    xml.writeCharacters(TEXT);
    xml.flush();
  }

  @ParameterizedTest
  @MethodSource("exports")
  void aBufferMayWaitToGrowBeneathTheJdksWriters(Export export) throws Exception {
    Sink sink = new Sink();

    export.writeTo(sink);

    assertThat(sink.frames)
        .isNotEmpty()
        .allMatch(frame -> SafeJdkCode.includes(frame.getClassName(), frame.getMethodName()));
  }

  @Test
  void aColourModelMayWaitForPixelsButNotWhileItFillsASharedTable() {
    String model = "java.awt.image.DirectColorModel";

    assertThat(SafeJdkCode.includes(model, "createCompatibleWritableRaster")).isTrue();
    assertThat(SafeJdkCode.includes(model, "setFields")).isFalse();
  }
}

package sightline.timeline;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** An exported SVG file, parsed as XML. */
public record Svg(Document document) {
    public static Svg parseFile(Path file) {
        try {
            return new Svg(
                    DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile()));
        } catch (IOException | SAXException | ParserConfigurationException failure) {
            throw new AssertionError(file + " is not XML", failure);
        }
    }

    public List<Element> getElements(String tag) {
        NodeList nodes = document.getElementsByTagName(tag);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(index -> (Element) nodes.item(index))
                .toList();
    }

    public List<String> getTexts() {
        return getElements("text").stream().map(Element::getTextContent).toList();
    }
}

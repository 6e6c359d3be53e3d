package sightline.timeline.draw;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import sightline.model.EventCategory;
import sightline.timeline.color.Palette;
import sightline.util.Units;

/** Draws into an SVG document. It buffers rectangles, and merges adjacent ones of one color to keep the file small. */
final class SvgSurface implements Surface {
    /** A bin has one rectangle per category and one for its tint. Any of them can continue in the next bin. */
    private static final int MAX_MERGE_DISTANCE = EventCategory.values().length + 1;

    private final XMLStreamWriter xml;
    private final double scale;
    private final List<FilledRect> pending = new ArrayList<>();
    private PixelRect clip;

    private record FilledRect(PixelRect area, int color) {}

    SvgSurface(XMLStreamWriter xml, Geometry geometry) {
        this.xml = xml;
        scale = geometry.scale();
        clip = geometry.getBounds();
    }

    @Override
    public FontMetrics getFontMetrics() {
        return (codePoint, bold) -> scale * FontMetrics.ESTIMATED.measureWidth(codePoint, bold);
    }

    @Override
    public void setClip(PixelRect area) {
        flushRects();
        clip = area;
    }

    @Override
    public void fillRect(int x, int y, int width, int height, int color) {
        PixelRect area = new PixelRect(x, y, x + width, y + height).intersect(clip);
        if (area.isEmpty()) {
            return;
        }
        for (int index = pending.size() - 1; index >= Math.max(0, pending.size() - MAX_MERGE_DISTANCE); index--) {
            PixelRect before = pending.get(index).area();
            if (pending.get(index).color() == color && area.equals(before.withX(before.right(), area.right()))) {
                pending.set(index, new FilledRect(before.withX(before.left(), area.right()), color));
                return;
            }
            if (!before.intersect(area).isEmpty()) {
                break;
            }
        }
        pending.add(new FilledRect(area, color));
    }

    /** Writes one path per color, and starts new paths where a rectangle can overlap an earlier one. */
    void flushRects() {
        Map<Integer, StringBuilder> paths = new LinkedHashMap<>();
        PixelRect last = null;
        int reached = 0;
        for (FilledRect filled : pending) {
            PixelRect area = filled.area();
            boolean stacked = last != null && area.left() == last.left() && area.bottom() <= last.top();
            if (area.left() < reached && !stacked) {
                writePaths(paths);
                reached = 0;
            }
            paths.computeIfAbsent(filled.color(), _ -> new StringBuilder()).append(formatRectPath(area));
            reached = Math.max(reached, area.right());
            last = area;
        }
        writePaths(paths);
        pending.clear();
    }

    private void writePaths(Map<Integer, StringBuilder> paths) {
        paths.forEach((color, path) -> writeElement("path", "", "fill", Palette.formatHex(color), "d", path));
        paths.clear();
    }

    private static String formatRectPath(PixelRect area) {
        return "M" + area.left() + " " + area.top() + "h" + area.getWidth() + "v" + area.getHeight() + "h-"
                + area.getWidth() + "z";
    }

    @Override
    public void tintRect(PixelRect area, int color, double opacity) {
        flushRects();
        writeElement(
                "path",
                "",
                "fill",
                Palette.formatHex(color),
                "opacity",
                opacity,
                "d",
                formatRectPath(area.intersect(clip)));
    }

    /** Clips the line here, since viewers differ in how they render a line of millions of pixels. */
    @Override
    public void drawLine(double fromX, double fromY, double toX, double toY, int color, double opacity) {
        double[] part = {0, 1};
        clipSegment(part, fromX, toX, clip.left(), clip.right());
        clipSegment(part, fromY, toY, clip.top(), clip.bottom());
        if (part[0] < part[1]) {
            flushRects();
            String path = Arrays.stream(part)
                    .mapToObj(fraction -> Units.formatFixed(fromX + fraction * (toX - fromX), 1) + " "
                            + Units.formatFixed(fromY + fraction * (toY - fromY), 1))
                    .collect(Collectors.joining("L", "M", ""));
            writeElement(
                    "path",
                    "",
                    "stroke",
                    Palette.formatHex(color),
                    "opacity",
                    opacity,
                    "shape-rendering",
                    "auto",
                    "d",
                    path);
        }
    }

    private static void clipSegment(double[] part, double from, double to, int low, int high) {
        double atLow = (low - from) / (to - from);
        double atHigh = (high - from) / (to - from);
        part[0] = Math.max(part[0], Math.min(atLow, atHigh));
        part[1] = Math.min(part[1], Math.max(atLow, atHigh));
    }

    @Override
    public void drawText(Text text) {
        if (text.fitsInside(clip, getFontMetrics())) {
            flushRects();
            long baseline = text.y() + Math.round(0.35 * FontMetrics.FONT_SIZE * scale);
            String weight = text.bold() ? "bold" : "normal";
            writeElement(
                    "text",
                    text.text(),
                    "x",
                    text.x(),
                    "y",
                    baseline,
                    "fill",
                    Palette.formatHex(text.color()),
                    "font-weight",
                    weight);
        }
    }

    private void writeElement(String name, String content, Object... attributes) {
        try {
            xml.writeStartElement(name);
            for (int index = 0; index < attributes.length; index += 2) {
                xml.writeAttribute(attributes[index].toString(), attributes[index + 1].toString());
            }
            xml.writeCharacters(content);
            xml.writeEndElement();
            xml.writeCharacters("\n");
        } catch (XMLStreamException failure) {
            throw new UncheckedIOException(SvgExporter.unwrapCause(failure));
        }
    }
}

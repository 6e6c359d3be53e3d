package sightline.timeline.draw;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import sightline.model.EventCategory;
import sightline.timeline.color.Palette;
import sightline.timeline.color.ShadeCache;
import sightline.util.Units;

/** Writes a frame or a chart as an SVG document, with the same painter as the GUI. */
public final class SvgExporter {
    private static final int LEGEND_LINE_HEIGHT_PX = 18;
    private static final int SWATCH_SIZE_PX = 10;

    private record LegendEntry(EventCategory category, int x, int y) {}

    private SvgExporter() {}

    public static void writeSvg(FrameLayout frame, Palette palette, Overlays overlays, ShadeCache shades, Writer out)
            throws IOException {
        Geometry rows = frame.geometry();
        List<LegendEntry> legend = layOutLegend(frame);
        int bottom = legend.stream()
                .mapToInt(entry -> entry.y() + rows.toPixels(LEGEND_LINE_HEIGHT_PX * 0.75))
                .max()
                .orElse(rows.height());
        Geometry geometry = new Geometry(rows.width(), bottom, rows.headerWidth(), rows.scale());
        writeDocument(
                geometry,
                surface -> {
                    new TimelinePainter(frame, surface, palette, overlays).paintFrame(shades, RenderQuality.FULL);
                    paintLegend(
                            legend,
                            rows.toPixels(SWATCH_SIZE_PX),
                            geometry.getBounds().withY(rows.height(), bottom),
                            surface,
                            palette);
                },
                out);
    }

    /** Writes whatever {@code painter} draws. */
    public static void writeDocument(Geometry geometry, Consumer<Surface> painter, Writer out) throws IOException {
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
            xml.writeStartElement("svg");
            xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
            xml.writeAttribute("width", Long.toString(Math.round(geometry.width() / geometry.scale())));
            xml.writeAttribute("height", Long.toString(Math.round(geometry.height() / geometry.scale())));
            xml.writeAttribute("viewBox", "0 0 " + geometry.width() + " " + geometry.height());
            xml.writeAttribute("font-family", "Helvetica, Arial, sans-serif");
            xml.writeAttribute("font-size", Units.formatFixed(FontMetrics.FONT_SIZE * geometry.scale(), 1));
            xml.writeAttribute("shape-rendering", "crispEdges");
            SvgSurface surface = new SvgSurface(xml, geometry);
            painter.accept(surface);
            surface.flushRects();
            xml.writeEndElement();
            xml.writeCharacters("\n");
            xml.flush();
        } catch (XMLStreamException failure) {
            throw unwrapCause(failure);
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    /** An exported image needs its own legend, since it has no details pane. */
    private static List<LegendEntry> layOutLegend(FrameLayout frame) {
        Geometry rows = frame.geometry();
        int size = rows.toPixels(SWATCH_SIZE_PX);
        List<LegendEntry> legend = new ArrayList<>();
        int x = size;
        int y = rows.height() + rows.toPixels(LEGEND_LINE_HEIGHT_PX * 0.75);
        for (EventCategory category : frame.timeline().findCategories()) {
            int width = 3 * size + rows.toPixels(FontMetrics.ESTIMATED.measureWidth(category.getTitle(), false));
            if (x + width > rows.width()) {
                x = size;
                y += rows.toPixels(LEGEND_LINE_HEIGHT_PX);
            }
            legend.add(new LegendEntry(category, x, y));
            x += width;
        }
        return legend;
    }

    private static void paintLegend(
            List<LegendEntry> legend, int size, PixelRect area, Surface surface, Palette palette) {
        surface.setClip(area);
        surface.fillRect(area, palette.getPanelColor());
        for (LegendEntry entry : legend) {
            surface.fillRect(entry.x(), entry.y() - size / 2, size, size, palette.getColor(entry.category()));
            surface.drawText(new Surface.Text(
                    entry.category().getTitle(),
                    entry.x() + size * 3 / 2,
                    entry.y(),
                    palette.getMutedForeground(),
                    false));
        }
    }

    /** The XML writer wraps I/O errors. */
    static IOException unwrapCause(XMLStreamException failure) {
        return failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
    }
}

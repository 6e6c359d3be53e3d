package sightline.cli;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import sightline.analysis.scope.Scope;
import sightline.chart.BarChart;
import sightline.export.AtomicFileWriter;
import sightline.export.HtmlPage;
import sightline.export.HtmlPage.Style;
import sightline.model.Run;
import sightline.table.Table;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.FontMetrics;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.SvgExporter;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** Collects the sections of the HTML page of a command. */
final class PageBuilder {
    private static final int WIDTH_PX = 1200;
    private static final int MAX_EXPANDED_RANKS = 2;
    private static final int MAX_DRAWN_RANKS = 32;

    private final List<HtmlPage.Section> sections = new ArrayList<>();

    PageBuilder addHeading(String text) {
        sections.add(new HtmlPage.Heading(text));
        return this;
    }

    PageBuilder addParagraph(Style style, String text) {
        sections.add(new HtmlPage.Paragraph(style, text));
        return this;
    }

    PageBuilder addTables(List<Table> tables) {
        tables.stream().map(HtmlPage.TableSection::new).forEach(sections::add);
        return this;
    }

    PageBuilder addChart(BarChart chart) {
        Geometry geometry = new Geometry(
                WIDTH_PX, chart.computeHeight(new Geometry(WIDTH_PX, 1, 0, 1), FontMetrics.ESTIMATED), 0, 1);
        return addImage(out -> SvgExporter.writeDocument(
                geometry, surface -> chart.paintChart(surface, geometry, Palette.LIGHT, OptionalInt.empty()), out));
    }

    /** Adds the working part of the timeline, unless {@code requested} selects another. */
    PageBuilder addTimeline(String name, Run run, Scope requested, Progress progress) {
        List<Integer> ranks = run.getRanks().stream()
                .filter(rank -> requested.ranks().isEmpty() || requested.ranks().contains(rank))
                .toList();
        boolean isTruncated = ranks.size() > MAX_DRAWN_RANKS;
        Scope scope = (isTruncated ? requested.withRanks(Set.copyOf(ranks.subList(0, MAX_DRAWN_RANKS))) : requested)
                .withSkipStartup(requested.skipStartup() || (run.hasGpuWork() && !requested.limitsTime()));
        addHeading("Timeline of " + name + (isTruncated ? ": the first " + MAX_DRAWN_RANKS + " ranks" : ""));
        try {
            return addImage(
                    new TimelinePicture(WIDTH_PX, false, ranks.size() > MAX_EXPANDED_RANKS, "", "", false, false)
                            .renderRun(run, scope, progress));
        } catch (BadInputException nothingToDraw) {
            return addParagraph(Style.NOTE, BadInputException.formatMessage(nothingToDraw));
        }
    }

    private PageBuilder addImage(AtomicFileWriter.ContentWriter<Writer> image) {
        StringWriter svg = new StringWriter();
        try {
            image.writeTo(svg);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        sections.add(new HtmlPage.Image(svg.toString()));
        return this;
    }

    HtmlPage buildPage(String title) {
        return new HtmlPage(title, List.copyOf(sections));
    }
}

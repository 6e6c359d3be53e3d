package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.Svg;
import sightline.timeline.Timelines;

class RenderCommandTest {
    @TempDir
    Path directory;

    private CliRun runRender(Path trace, String... options) {
        return CliRun.execute(
                Stream.concat(Stream.of("render", trace, "-o", directory.resolve("out.svg")), Arrays.stream(options))
                        .toArray());
    }

    private Svg renderSvg(Path trace, String... options) {
        CliRun run = runRender(trace, options);
        assertThat(run.status()).as(run.err()).isZero();
        return Svg.parseFile(directory.resolve("out.svg"));
    }

    private Path writeTrace(TraceBuilder trace) {
        return trace.writeTo(directory.resolve("trace.sqlite"));
    }

    @Test
    void allRanksAreRenderedWithLegend() {
        assertThat(renderSvg(Traces.HEAT_NAIVE).getTexts())
                .contains("Rank 0", "Rank 3", "Kernel", "Host to device")
                .filteredOn("OpenACC"::equals)
                .hasSize(4);
    }

    @Test
    void optionsSelectRanksAndRows() {
        assertThat(renderSvg(Traces.HEAT_NAIVE, "--rank", "1,3", "--collapse").getTexts())
                .contains("Rank 1", "Rank 3")
                .doesNotContain("Rank 0", "OpenACC");
        assertThat(renderSvg(Traces.HEAT_NAIVE, "--rows", "stream").getTexts())
                .contains("Stream 7")
                .doesNotContain("OpenACC");
    }

    @Test
    void eventPositionMatchesItsTime() {
        // The plot is 1,000 pixels wide and starts at 190, so the kernel from 1,400 to 1,600 µs is from 590 to 790.
        Svg svg = renderSvg(
                writeTrace(Timelines.createSteps()),
                "--from",
                "1ms",
                "--to",
                "2ms",
                "--width",
                "1190",
                "--rows",
                "stream");
        assertThat(svg.getElements("path"))
                .anyMatch(path -> path.getAttribute("d").matches(".*M590 \\d+h200v17h-200z.*"));
        assertThat(svg.getTexts()).containsOnlyOnce("saxpy  ·  200.00 µs");
    }

    @Test
    void nvtxScopeSpansFirstToLastRange() {
        Path trace = writeTrace(new TraceBuilder()
                .addNvtx("early", 0, 5000)
                .addNvtx("selected", 6000, 7000)
                .addNvtx("selected", 8000, 9000));
        assertThat(renderSvg(trace, "--nvtx", "selected").getTexts())
                .noneMatch(text -> text.startsWith("early"))
                .filteredOn(text -> text.startsWith("selected"))
                .hasSize(2);
    }

    @Test
    void messageArrowsCanBeDisabled() {
        Path trace = writeTrace(Timelines.createRing(2, 1));
        assertThat(renderSvg(trace).getElements("path")).anyMatch(path -> path.hasAttribute("stroke"));
        assertThat(renderSvg(trace, "--no-messages").getElements("path"))
                .noneMatch(path -> path.hasAttribute("stroke"));
    }

    @Test
    void markupInNamesIsEscaped() {
        List<String> names =
                List.of("<script>alert(1)</script>", "]]>&amp;\"'", "a\u0001b\u202Ec\nd\uFFFF", "日本語 \uD83D\uDE80");
        TraceBuilder trace = new TraceBuilder();
        names.forEach(name -> trace.addNvtx(name, 1, 1000));
        Svg svg = renderSvg(writeTrace(trace), "--dark", "--highlight", "script");

        assertThat(svg.getElements("*")).extracting(Element::getTagName).containsOnly("svg", "path", "text");
        assertThat(svg.getTexts())
                .map(text -> text.replace("  ·  999 ns", ""))
                .contains(names.getFirst(), names.get(1), "a b c d ", names.get(3));
    }

    @Test
    void legendWrapsInNarrowImage() {
        Svg svg = renderSvg(Traces.HEAT_NAIVE, "--width", "400");
        assertThat(svg.getTexts()).contains("Kernel", "System");
        assertThat(svg.getElements("text")).allMatch(text -> Integer.parseInt(text.getAttribute("x")) < 400);
    }

    @ParameterizedTest
    @CsvSource({
        "--width,10,--width must be",
        "--rows,nothing,no row with 'nothing'",
        "--from,9s,no events to draw",
        "--nvtx,nothing,'nothing'"
    })
    void invalidRequestFailsAndPreservesExistingFile(String option, String value, String message) throws IOException {
        Path old = Files.writeString(directory.resolve("out.svg"), "earlier");
        CliRun run = runRender(writeTrace(Timelines.createSteps()), option, value);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message).hasLineCount(1);
        assertThat(old).hasContent("earlier");
    }

    @Test
    void inputTraceIsNeverOverwritten() throws IOException {
        Path trace = Timelines.createSteps().writeTo(directory.resolve("out.svg"));
        byte[] before = Files.readAllBytes(trace);
        assertThat(runRender(trace).status()).isEqualTo(2);
        assertThat(trace).hasBinaryContent(before);
    }
}

package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class HtmlOutputTest {
    private static final String MARKUP = "</svg></td><script>alert(1)</script><img src=x>&";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"explain", "diff", "trend"})
    void pageIsSelfContainedAndNamesStayText(String command) {
        Path run = TraceBuilder.editDatabase(
                Traces.STORM_HOST,
                directory.resolve("<b>run.sqlite"),
                "UPDATE NVTX_EVENTS SET text = '" + MARKUP + "' WHERE text = 'radiation'",
                "UPDATE StringIds SET value = '" + MARKUP + "' || id WHERE value LIKE '%omp_fn%'");
        CliRun page = command.equals("explain")
                ? CliRun.execute(command, run, "-f", "html")
                : CliRun.execute(command, run, Traces.STORM_PORTED, "-f", "html");

        assertThat(page.status()).as(page.err()).isZero();
        assertThat(page.out())
                .startsWithIgnoringCase("<!doctype html>")
                .contains("<table", "<svg", "Timeline of &lt;b&gt;run", "&lt;script&gt;alert(1)")
                .doesNotContain("<script", "<img", "<b>run", "<link", "@import", "href=");
    }
}

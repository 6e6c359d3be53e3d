package sightline.report.info;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

class RunInfoTablesTest {

    @Test
    void metadataMatchesInputFiles() {
        assertThat(CliRun.execute("info", Traces.HEAT_NAIVE, "--show-arguments", "-f", "csv")
                        .out()
                        .lines())
                .contains(
                        "Command,./late ./heat naive 1024 1000 40",
                        "Ranks,0-3 (4)",
                        "GPUs,1 × NVIDIA H200 (compute capability 9.0)",
                        "Driver,580.178.04",
                        "CUDA,13.0",
                        "kernels,320")
                .anyMatch(line -> line.startsWith("Exported by,nsys 2025.3.2"));
    }

    @ParameterizedTest
    @CsvSource({"TOKEN=secret", "-xTOKEN=secret", "'--export=ALL,TOKEN=secret'"})
    void variableValueOnCommandLineIsRedacted(String argument, @TempDir Path directory) {
        Path trace = TraceBuilder.editDatabase(
                Traces.NAIVE_RANK_0,
                directory.resolve("t.sqlite"),
                "UPDATE META_DATA_CAPTURE SET value = '" + argument + "' WHERE name = 'PROCESS_0:ARGUMENT_1'");
        assertThat(CliRun.execute("info", trace, "--show-arguments").out())
                .contains("TOKEN=")
                .doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource({"4609103,460.91.03", "47014103,470.141.03", "56590,565.90", "535.113.01,535.113.01"})
    void driverVersionIsNormalizedAcrossExports(String stored, String visible, @TempDir Path directory) {
        Path trace = TraceBuilder.editDatabase(
                Traces.NAIVE_RANK_0,
                directory.resolve("t.sqlite"),
                "UPDATE TARGET_INFO_SYSTEM_ENV SET value = '" + stored + "' WHERE name = 'NvDriverVersion'");
        assertThat(CliRun.execute("info", trace, "-f", "csv").out().lines()).contains("Driver," + visible);
    }
}

package sightline.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.Run;
import sightline.report.registry.DefaultReports;
import sightline.storage.cache.IndexCache;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;

/** Reports, their exports, and the other files that users have beside them. */
class InputFilesTest {
    private static final String UUID = "27b0709b-56eb-481f-8788-69bbe658ffe9";

    @TempDir
    Path directory;

    @TempDir
    Path scratch;

    private Path writeReport(String name) throws IOException {
        return Files.writeString(directory.resolve(name + ".nsys-rep"), "NVIDIA Tegra Profiler Report " + UUID);
    }

    private Path writeExport(Path original, String uuid) {
        return TraceBuilder.editDatabase(
                original,
                directory.resolve("run.sqlite"),
                "UPDATE META_DATA_CAPTURE SET value = '" + uuid + "' WHERE name = 'PROFILING_SESSION_UUID'");
    }

    private RunOpener createOpener(String nsysScript) throws IOException {
        Path nsys = Files.writeString(scratch.resolve("nsys"), "#!/bin/sh\n" + nsysScript);
        Files.setPosixFilePermissions(nsys, PosixFilePermissions.fromString("rwx------"));
        return Traces.createOpener(nsys, scratch.resolve("cache"));
    }

    private RunOpener createExportingOpener() throws IOException {
        return createOpener("cp '" + Traces.NAIVE_RANK_0.toAbsolutePath() + "' trace.sqlite");
    }

    private Run openDirectory(RunOpener opener) {
        return opener.openRun(List.of(directory), new Progress());
    }

    @Test
    void newerExportOfAnotherRunDoesNotHideTheReport() throws IOException {
        Files.setLastModifiedTime(writeReport("run"), FileTime.fromMillis(0));
        writeExport(Traces.CUDA_MIX, "00000000-1111-2222-3333-444444444444");

        assertThat(openDirectory(createExportingOpener()).hasData(Api.OPENACC)).isTrue();
        assertThat(Traces.getCodes(openDirectory(Traces.createOpener(Path.of("no-such-nsys"), scratch.resolve("empty")))
                        .diagnostics()))
                .containsExactly(DiagnosticCode.EXPORT_UNVERIFIED);
    }

    @Test
    void olderExportWithTheSessionUuidIsUsed() throws IOException {
        Files.setLastModifiedTime(writeExport(Traces.CUDA_MIX, UUID), FileTime.fromMillis(0));
        writeReport("run");

        assertThat(openDirectory(createOpener("exit 1")).diagnostics()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"empty", "truncated", "zeroed"})
    void brokenExportBesideAReportIsExportedAgain(String damage) throws IOException {
        writeReport("run");
        Path export = writeExport(Traces.NAIVE_RANK_0, UUID);
        byte[] bytes = Files.readAllBytes(export);
        Arrays.fill(bytes, 639 * 512, 640 * 512, (byte) 0);
        Files.write(
                export,
                Arrays.copyOf(bytes, damage.equals("empty") ? 0 : damage.equals("truncated") ? 200_000 : bytes.length));

        assertThat(DefaultReports.runDefaultReports(openDirectory(createExportingOpener()), Scope.ALL, new Progress()))
                .isEqualTo(DefaultReports.runDefaultReports(
                        Traces.openRun(Traces.NAIVE_RANK_0), Scope.ALL, new Progress()));
    }

    @ParameterizedTest
    @CsvSource({
        "'printf \"[== 40%% ] disk quota exceeded\"; exit 3', 'status 3. Its output: disk quota exceeded'",
        "'kill -9 $$', signal 9",
        "'echo x >trace.sqlite', no complete export"
    })
    void failedExportNamesItsCauseAndIsNotCached(String script, String cause) throws IOException {
        writeReport("run");
        RunOpener opener = createOpener(script);

        assertThatThrownBy(() -> openDirectory(opener)).hasMessageContaining(cause);
        assertThat(scratch.resolve("cache").toFile().list()).containsExactly("index.lock");
    }

    @Test
    void secondExportDoesNotEvictTheFirstOfTheSameCommand() throws IOException {
        RunOpener opener = createOpener("cp '" + Traces.NAIVE_RANK_0.toAbsolutePath() + "' trace.sqlite; truncate -s "
                + IndexCache.DEFAULT_MAX_BYTES + " trace.sqlite");
        Run before = opener.openRun(List.of(writeReport("a")), new Progress());
        opener.openRun(List.of(writeReport("b")), new Progress());

        assertThat(Traces.buildTable(before, "cuda_api_sum").rows()).isNotEmpty();
    }

    @Test
    void indexedReportNeedsNeitherItsExportNorNsys() throws IOException {
        Path report = writeReport("run");
        Run run = openDirectory(createExportingOpener());
        assertThat(findCachedExports()).hasSize(1);
        Traces.loadRun(run);

        assertThat(findCachedExports()).isEmpty();
        assertThat(CliRun.execute(
                                "stats",
                                report,
                                "-r",
                                "all",
                                "-f",
                                "csv",
                                "--nsys",
                                "no-such-nsys",
                                "--cache",
                                scratch.resolve("cache"))
                        .out())
                .isEqualTo(CliRun.execute("stats", Traces.NAIVE_RANK_0, "-r", "all", "-f", "csv")
                        .out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"deleted", "zeroed"})
    void cachedExportIsReplacedIfItIsUnusable(String damage) throws IOException {
        writeReport("run");
        Run run = openDirectory(createExportingOpener());
        Path export = findCachedExports().getFirst();
        byte[] bytes = Files.readAllBytes(export);
        Arrays.fill(bytes, 639 * 512, 640 * 512, (byte) 0);
        Files.write(export, bytes);
        if (damage.equals("deleted")) {
            Files.delete(export);
        }

        assertThat(DefaultReports.runDefaultReports(run, Scope.ALL, new Progress()))
                .isEqualTo(DefaultReports.runDefaultReports(
                        Traces.openRun(Traces.NAIVE_RANK_0), Scope.ALL, new Progress()));
    }

    @Test
    void concurrentCommandsShareOneReport() throws IOException {
        Path report = writeReport("run");
        createExportingOpener();
        List<CompletableFuture<CliRun>> runs = IntStream.range(0, 6)
                .mapToObj(index -> CompletableFuture.supplyAsync(
                        () -> CliRun.executeWithCache(
                                scratch.resolve("cache"),
                                index % 2 == 0 ? "index" : "stats",
                                report,
                                "--nsys",
                                scratch.resolve("nsys")),
                        task -> Thread.ofPlatform().start(task)))
                .toList();

        assertThat(runs)
                .map(CompletableFuture::join)
                .allSatisfy(run -> assertThat(run.status()).as(run.err()).isZero());
    }

    @Test
    void exportForDamagedMetadataIsDeletedAgain() throws IOException {
        writeReport("run");
        Traces.loadRun(openDirectory(createExportingOpener()));
        try (Stream<Path> files = Files.walk(scratch.resolve("cache"))) {
            Files.write(
                    files.filter(file -> file.toString().endsWith("metadata.part"))
                            .findFirst()
                            .orElseThrow(),
                    new byte[0]);
        }

        assertThat(openDirectory(createExportingOpener()).getRanks()).containsExactly(0);
        assertThat(findCachedExports()).isEmpty();
    }

    @Test
    void reportOpensWithoutAUsableCache() throws IOException {
        writeReport("run");
        Files.writeString(scratch.resolve("cache"), "a file in place of the directory");

        assertThat(Traces.buildTable(openDirectory(createExportingOpener()), "cuda_api_sum")
                        .rows())
                .isEqualTo(Traces.buildTable(Traces.openRun(Traces.NAIVE_RANK_0), "cuda_api_sum")
                        .rows());
    }

    private List<Path> findCachedExports() throws IOException {
        try (Stream<Path> files = Files.walk(scratch.resolve("cache"))) {
            return files.filter(file -> file.toString().endsWith(".sqlite")).toList();
        }
    }

    @Test
    void symbolicLinkDoesNotHideALiveWalFile() throws IOException {
        Path target = Files.copy(Traces.NAIVE_RANK_0, scratch.resolve("t.sqlite"));
        Files.writeString(scratch.resolve("t.sqlite-wal"), "uncommitted");
        Files.createSymbolicLink(directory.resolve("link.sqlite"), target);

        assertThatThrownBy(() -> Traces.openRun(directory)).hasMessageContaining("still being written");
    }

    @Test
    void checkFindsDamageInATableThatIsNotRead() throws IOException {
        Path trace = TraceBuilder.editDatabase(
                Traces.NAIVE_RANK_0,
                directory.resolve("t.sqlite"),
                "VACUUM",
                "CREATE TABLE unread AS SELECT zeroblob(20000)");
        byte[] bytes = Files.readAllBytes(trace);
        Arrays.fill(bytes, bytes.length - 3 * 4096, bytes.length, (byte) 0);
        Files.write(trace, bytes);

        assertThat(CliRun.execute("stats", trace).status()).isZero();
        assertThat(CliRun.execute("info", trace, "--check").err()).contains("is corrupt");
    }

    @Test
    void hiddenFilesAreSkipped() throws IOException {
        Files.copy(Traces.NAIVE_RANK_0, directory.resolve("rank0.sqlite"));
        Files.write(
                directory.resolve(".rank1.sqlite.Xy12Ab"),
                Arrays.copyOf(Files.readAllBytes(Traces.NAIVE_RANK_0), 5000));

        assertThat(Traces.openRun(directory).getRanks()).containsExactly(0);
        assertThat(Traces.openRun(directory.resolve("*sqlite*")).getRanks()).containsExactly(0);
    }

    @ParameterizedTest
    @CsvSource({
        "rank1.sqlite.gz, 1f8b08, gzip -dc",
        "rank1.nsys-rep.zst, 28b52ffd, zstd -dc",
        "rank1.tar, 00, tar -xf",
        "rank1.tar.gz, 1f8b08, tar -xf",
        "rank1.qdstrm, 00, QdstrmImporter"
    })
    void packedFileGetsItsUnpackCommandAloneOrInPlaceOfARank(String name, String header, String command)
            throws IOException {
        Files.copy(Traces.NAIVE_RANK_0, directory.resolve("rank0.sqlite"));
        Path packed = Files.write(directory.resolve(name), HexFormat.of().parseHex(header));

        assertThatThrownBy(() -> Traces.openRun(packed)).hasMessageContaining(command);
        assertThatThrownBy(() -> Traces.openRun(directory)).hasMessageContainingAll(name, command);
    }

    @Test
    void unrelatedArchivesAndCompressedCopiesAreSkipped() throws IOException {
        Files.copy(Traces.NAIVE_RANK_0, directory.resolve("rank0.sqlite"));
        for (String name : List.of("source.tar.gz", "rank0.sqlite.gz", "rank1.log.gz")) {
            Files.write(directory.resolve(name), HexFormat.of().parseHex("1f8b08"));
        }

        assertThat(Traces.openRun(directory).diagnostics()).isEmpty();
    }
}

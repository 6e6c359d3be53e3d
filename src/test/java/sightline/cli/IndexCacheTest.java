package sightline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.bench.LargeTraces;
import sightline.importer.RunOpener;
import sightline.importer.Shard;
import sightline.model.CopyKind;
import sightline.storage.cache.IndexCache;
import sightline.testing.CliRun;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.util.Progress;
import sightline.util.SizeParser;

/** The index and its cache, as the command line uses them. */
class IndexCacheTest {
    @TempDir
    Path directory;

    @TempDir
    Path cache;

    private CliRun executeCommand(Object... arguments) {
        return CliRun.executeWithCache(cache, arguments);
    }

    private Path writeTrace(String name, long kernelEndNs) {
        return new TraceBuilder()
                .addCall("cudaLaunchKernel", 10, 20)
                .addKernel("solve", 100, kernelEndNs)
                .writeTo(directory.resolve(name));
    }

    private List<Path> findCacheFiles(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(cache)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    private List<String> listIndexedNames() {
        return executeCommand("cache", "-f", "csv").getCsvRows().stream()
                .map(row -> Path.of(row.get("Trace")).getFileName().toString())
                .toList();
    }

    @Test
    void traceWithTheSameNameSizeAndTimeIsIndexedAgain() throws IOException {
        Path trace = writeTrace("run.sqlite", 200);
        byte[] recordedAgain = Files.readAllBytes(writeTrace("other.sqlite", 300));
        FileTime modified = Files.getLastModifiedTime(trace);
        assertThat(executeCommand("stats", trace, "-r", "cuda_gpu_kern_sum", "-f", "csv")
                        .getCsvRows()
                        .getFirst())
                .containsEntry("Total Time (ns)", "100");
        int partCount = findCacheFiles(".part").size();
        assertThat(trace).hasSize(recordedAgain.length);
        Files.setLastModifiedTime(Files.write(trace, recordedAgain), modified);

        assertThat(executeCommand("stats", trace, "-r", "cuda_gpu_kern_sum", "-f", "csv")
                        .getCsvRows()
                        .getFirst())
                .containsEntry("Total Time (ns)", "200");
        assertThat(findCacheFiles(".part")).as("the outdated parts are deleted").hasSize(partCount);
    }

    @Test
    void damagedPartsAreRebuilt() throws IOException {
        CliRun expected = executeCommand("stats", Traces.NAIVE_RANK_0, "-r", "all", "-f", "csv");
        List<Path> parts = findCacheFiles(".part");
        Random random = new Random(2);
        List<UnaryOperator<byte[]>> damages = List.of(
                _ -> new byte[0],
                bytes -> new byte[bytes.length],
                bytes -> Arrays.copyOf(bytes, random.nextInt(bytes.length)),
                bytes -> {
                    bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                    return bytes;
                });
        assertThat(parts).hasSizeGreaterThan(4);
        for (UnaryOperator<byte[]> damage : damages) {
            List<byte[]> damaged = new ArrayList<>();
            for (Path part : parts) {
                damaged.add(damage.apply(Files.readAllBytes(part)));
                Files.write(part, damaged.getLast());
            }

            assertThat(executeCommand("stats", Traces.NAIVE_RANK_0, "-r", "all", "-f", "csv"))
                    .isEqualTo(expected);
            for (int index = 0; index < parts.size(); index++) {
                assertThat(Files.readAllBytes(parts.get(index))).isNotEqualTo(damaged.get(index));
            }
        }
    }

    @Test
    void partUnderTheNameOfAnotherIsNotUsed() throws IOException {
        CliRun expected = executeCommand("stats", Traces.NAIVE_RANK_0, "-f", "csv");
        Files.copy(
                findCacheFiles(".nvtx.part").getFirst(),
                findCacheFiles(".openacc.part").getFirst(),
                StandardCopyOption.REPLACE_EXISTING);

        assertThat(executeCommand("stats", Traces.NAIVE_RANK_0, "-f", "csv")).isEqualTo(expected);
    }

    @Test
    void kernelSummaryIndexesOnlyTheTimesOfKernels() throws IOException {
        executeCommand("stats", Traces.NAIVE_RANK_0, "-r", "cuda_gpu_kern_sum");
        assertThat(findCacheFiles(".part"))
                .map(file -> file.toString().replaceFirst(".*\\.([\\w-]+)\\.part", "$1"))
                .containsExactly("kernels-times", "metadata");
    }

    /** The kernel has no grid and the copy no size, which concerns only the reports that read those columns. */
    @Test
    void resultsDoNotDependOnWhichColumnGroupsAreIndexed() {
        Path trace = new TraceBuilder()
                .addCall("cudaLaunchKernel", 10, 20)
                .addKernel("solve", 100, 200)
                .addGpuWork("KERNEL", 300, 400, "demangledName", 0)
                .addCopy(CopyKind.HOST_TO_DEVICE, -1, 500, 600)
                .addMpi("P2P", "MPI_Send", 700, 800, "size", 8, "remoteRank", 1, "tag", 0)
                .writeTo(directory.resolve("run.sqlite"));
        List<String> reports = List.of(
                "cuda_gpu_sum",
                "cuda_gpu_kern_gb_sum",
                "cuda_api_sum",
                "cuda_api_trace",
                "mpi_event_sum",
                "mpi_msg_size_sum",
                "cuda_gpu_trace");
        List<CliRun> expected = reports.stream()
                .map(report -> CliRun.executeWithCache(directory.resolve(report), "stats", trace, "-r", report))
                .toList();
        assertThat(expected.get(0).out()).doesNotContain("missing value");
        assertThat(expected.get(1).out()).contains("missing value");
        for (int repetition = 0; repetition < 2; repetition++) {
            assertThat(reports)
                    .map(report -> executeCommand("stats", trace, "-r", report))
                    .isEqualTo(expected);
        }
    }

    @Test
    void commandsAfterIndexWriteNothing() throws IOException, SQLException {
        Path trace = directory.resolve("long.sqlite");
        LargeTraces.writeRepeatedTrace(Traces.NAIVE_RANK_0, trace, 10, false);
        CliRun cold = CliRun.executeWithCache(directory.resolve("other"), "explain", trace);
        assertThat(executeCommand("index", trace).out()).startsWith("1 file with ");
        List<Path> parts = findCacheFiles(".part");
        Function<Path, Long> getModified = part -> part.toFile().lastModified();
        List<Long> times = parts.stream().map(getModified).toList();

        assertThat(executeCommand("explain", trace)).isEqualTo(cold);
        assertThat(executeCommand("stats", trace, "-r", "all").status()).isZero();
        assertThat(executeCommand("diff", trace, trace).status()).isZero();
        assertThat(executeCommand("render", trace, "-o", directory.resolve("warm.svg"))
                        .status())
                .isZero();
        assertThat(findCacheFiles(".part"))
                .isEqualTo(parts)
                .anyMatch(part -> part.toString().contains("timeline"));
        assertThat(parts).map(getModified).isEqualTo(times);
    }

    @Test
    void storedRowsAreValidOnAnotherClock() throws IOException, SQLException {
        Path job = Files.createDirectory(directory.resolve("job"));
        for (int rank = 0; rank < 2; rank++) {
            LargeTraces.writeRepeatedTrace(
                    Traces.HEAT_NAIVE.resolve("heat-naive-rank" + rank + ".sqlite"),
                    job.resolve("rank" + rank + ".sqlite"),
                    10,
                    false);
        }
        executeCommand("index", job);
        executeCommand("render", job, "-o", directory.resolve("warm.svg"));
        CliRun.executeWithCache(Path.of("pom.xml", "cache"), "render", job, "-o", directory.resolve("uncached.svg"));

        assertThat(directory.resolve("warm.svg"))
                .isNotEmptyFile()
                .hasSameBinaryContentAs(directory.resolve("uncached.svg"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void indexIsPrivateAndHasOnlyTheStringsOfEvents() throws IOException {
        TraceBuilder builder =
                new TraceBuilder().addCall("cudaLaunchKernel", 10, 20).addKernel("solve", 100, 200);
        builder.internString("API_TOKEN=4f1c9e");
        executeCommand("index", builder.writeTo(directory.resolve("run.sqlite")));
        StringBuilder content = new StringBuilder();
        for (Path part : findCacheFiles(".part")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(part)))
                    .isEqualTo("rw-------");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(part.getParent())))
                    .isEqualTo("rwx------");
            content.append(Files.readString(part, StandardCharsets.ISO_8859_1));
        }

        assertThat(content).contains("solve").doesNotContain("4f1c9e");
    }

    @Test
    void concurrentCommandsAndClearingAgree() {
        CliRun expected = CliRun.execute("stats", Traces.HEAT_NAIVE, "-f", "csv");
        List<CompletableFuture<CliRun>> runs = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> {
                            executeCommand("cache", "--clear");
                            return executeCommand("stats", Traces.HEAT_NAIVE, "-f", "csv");
                        },
                        task -> Thread.ofPlatform().start(task)))
                .limit(6)
                .toList();

        assertThat(runs).map(CompletableFuture::join).containsOnly(expected);
    }

    @Test
    void leastRecentlyUsedIndexIsEvictedAndOtherFilesStay() throws IOException {
        Path otherFile = Files.write(
                Files.createDirectory(cache.resolve("export-" + new UUID(1, 2))).resolve("thesis.txt"),
                new byte[100_000]);
        Path oldExport = Files.createFile(
                Files.createDirectory(cache.resolve("export-" + new UUID(3, 4))).resolve("trace.sqlite"));
        executeCommand("cache", "--clear");
        assertThat(oldExport).doesNotExist();
        for (String name : List.of("a.sqlite", "b.sqlite")) {
            executeCommand("index", writeTrace(name, 200));
        }
        long entryBytes = Long.parseLong(
                executeCommand("cache", "-f", "csv").getCsvRows().getFirst().get("Size (bytes)"));
        executeCommand("info", directory.resolve("a.sqlite"));
        executeCommand("index", writeTrace("c.sqlite", 200), "--cache-size", entryBytes * 5 / 2 + "B");

        assertThat(listIndexedNames()).containsExactly("c.sqlite", "a.sqlite");
        assertThat(executeCommand("cache", "--clear").out()).contains("Deleted 2 indexes");
        assertThat(listIndexedNames()).isEmpty();
        assertThat(otherFile).exists();
    }

    @Test
    void indexesInUseAreNeverEvicted() throws IOException {
        try (IndexCache window = new IndexCache(cache, 0)) {
            Traces.loadRun(new RunOpener(Optional.empty(), window)
                    .openRun(List.of(writeTrace("open.sqlite", 200)), new Progress()));
            CliRun index = executeCommand(
                    "index", writeTrace("a.sqlite", 200), writeTrace("b.sqlite", 200), "--cache-size", "0");
            assertThat(index.err()).contains("exceed the cache size");
            assertThat(listIndexedNames()).containsExactlyInAnyOrder("open.sqlite", "a.sqlite", "b.sqlite");

            executeCommand("cache", "--clear");
            assertThat(listIndexedNames()).containsExactly("open.sqlite");
        }
    }

    @Test
    void unfinishedFilesOfAKilledProcessAreDeleted() throws IOException {
        Path trace = writeTrace("run.sqlite", 200);
        executeCommand("info", trace);
        Path unfinished =
                Files.createDirectory(findCacheFiles(".part").getFirst().resolveSibling("unfinished-1"));
        Files.writeString(unfinished.resolve("part"), "incomplete");

        assertThat(executeCommand("stats", trace).out()).contains("solve");
        assertThat(unfinished).doesNotExist();
    }

    @Test
    void indexCommandFailsWithoutAUsableCache() {
        CliRun run = CliRun.executeWithCache(Path.of("pom.xml", "cache"), "index", Traces.CUDA_MIX);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).contains("cannot be stored in", "--cache");
    }

    @ParameterizedTest
    @CsvSource({"20GB, 20000000000", "20g, 20000000000", "1.5 MiB, 1572864", "0, 0", "7B, 7"})
    void sizesAreParsed(String text, long expectedBytes) {
        assertThat(SizeParser.parseBytes("The size", text)).isEqualTo(expectedBytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"20", "-1GB", "GB", "1e3MB"})
    void sizeWithoutANumberAndAUnitIsRejected(String text) {
        assertThat(executeCommand("cache", "--cache-size=" + text).err())
                .contains("The cache size '" + text + "' is not a size");
    }

    @Test
    void shardComesFromTheInnermostLauncher() {
        assertThat(Shard.fromEnvironment(Map.of("SLURM_PROCID", "0", "SLURM_NTASKS", "64")))
                .as("a batch script")
                .isEqualTo(Shard.ALL);
        assertThat(Shard.fromEnvironment(Map.of("SLURM_PROCID", "5", "SLURM_STEP_NUM_TASKS", "8")))
                .isEqualTo(new Shard(5, 8));
        assertThat(Shard.fromEnvironment(
                        Map.of("SLURM_PROCID", "1", "SLURM_STEP_NUM_TASKS", "2", "PMI_RANK", "6", "PMI_SIZE", "8")))
                .isEqualTo(new Shard(6, 8));
    }
}

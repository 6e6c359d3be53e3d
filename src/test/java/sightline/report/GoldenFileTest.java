package sightline.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.testing.GoldenFiles;
import sightline.testing.SharedTraces;
import sightline.testing.Traces;

/** Compares each report that nsys or nvprof also provides with the output of that tool. */
class GoldenFileTest {
    private static final Path GOLDEN_FILES = Path.of("src/test/resources/answers");

    @TestFactory
    Stream<DynamicTest> sampleTracesMatchGoldenFiles() {
        return Stream.of(
                        Traces.NAIVE_RANK_0,
                        Traces.HEAT_TUNED.resolve("heat-tuned-rank1.sqlite"),
                        Traces.CUDA_MIX,
                        Traces.CUDA_MIX_GRAPH)
                .flatMap(trace -> GoldenFiles.createTests(trace, GOLDEN_FILES.resolve(SharedTraces.getName(trace))));
    }

    @Tag("shared")
    @TestFactory
    Stream<DynamicTest> sharedTracesMatchGoldenFiles() throws IOException {
        try (Stream<Path> directories = Files.list(SharedTraces.getDirectory().resolve("answers"))) {
            return directories.sorted().toList().stream()
                    .flatMap(directory -> GoldenFiles.createTests(
                            SharedTraces.getFiles(directory.getFileName().toString())
                                    .getFirst(),
                            directory));
        }
    }

    /** These golden files are too large to store, so the installed nsys generates them. */
    @Tag("shared")
    @ParameterizedTest
    @CsvSource({
        "cuda-mix, cuda_gpu_trace",
        "cuda-mix, cuda_api_trace",
        "cuda-mix-graph, cuda_gpu_trace",
        "v2025.5-cuda, cuda_gpu_trace",
        "mpi-acc-f-p2p, cuda_gpu_trace",
        "mpi-acc-f-p2p, cuda_api_trace",
        "acc-f-async-on, cuda_api_trace",
        "torch-bf16, nvtx_sum",
        "torch-bf16, nvtx_gpu_proj_sum",
        "torch-bf16, nvtx_kern_sum"
    })
    void reportsMatchInstalledNsys(String name, String report) {
        Path trace = SharedTraces.getFiles(name).getFirst();
        GoldenFiles.assertMatchesGoldenFile(trace, report, SharedTraces.getNsysReport(trace, report));
    }
}

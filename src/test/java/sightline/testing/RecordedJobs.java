package sightline.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import sightline.model.Run;
import sightline.util.Progress;

/** Records MPI programs with the real nsys. */
public final class RecordedJobs {
    /** A run with one report per rank, and what the program printed. */
    public record Job(Run run, String output) {}

    private RecordedJobs() {}

    /** Compiles {@code programs/NAME.c}, and runs it on three ranks. */
    public static Job recordJob(String name, Path directory) throws IOException {
        Path nsys = SharedTraces.getNsysPath();
        Path source = Path.of("src/test/resources/programs", name + ".c").toAbsolutePath();
        String nvtx = "-I" + nsys.toRealPath().resolveSibling("nvtx/include");
        Subprocesses.runProcess(directory, "mpicc", nvtx, source.toString(), "-o", name, "-ldl");
        Path ranks = Files.createDirectory(directory.resolve("ranks"));
        String launch = "mpirun --allow-run-as-root --oversubscribe --timeout 300 --mca btl self,vader -n 3";
        String profile = "profile -t mpi,nvtx -s none --cpuctxsw none -o ranks/%q{OMPI_COMM_WORLD_RANK} ./" + name;
        String[] command = Stream.of(launch.split(" ", -1), new String[] {nsys.toString()}, profile.split(" ", -1))
                .flatMap(Arrays::stream)
                .toArray(String[]::new);
        String output = Subprocesses.runProcess(directory, command);
        return new Job(
                Traces.createOpener(nsys, directory.resolve("cache")).openRun(List.of(ranks), new Progress()), output);
    }
}

package sightline.recording;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.importer.Shard;
import sightline.util.BadInputException;

/**
 * The nsys command that records a program, and the report that it will write.
 *
 * @param task the rank of this process under mpirun or srun
 */
public record RecordingPlan(List<String> command, Path report, Optional<Shard> task) {
    private static final String REPORT_SUFFIX = ".nsys-rep";

    /**
     * Throws {@link BadInputException} if the report exists.
     *
     * @param name the report or, under a launcher, the directory of the job
     * @param nsysOptions take precedence over the default ones
     */
    public static RecordingPlan createPlan(
            Path nsys,
            Optional<Path> name,
            List<String> nsysOptions,
            List<String> program,
            Map<String, String> environment) {
        Optional<Shard> task = Shard.findTask(environment);
        String programName = program.getFirst().replaceFirst(".*[/\\\\]", "");
        Path report = task.map(rank -> name.orElse(Path.of(programName + formatJobSuffix(environment)))
                        .resolve("rank" + rank.index() + REPORT_SUFFIX))
                .or(() -> name.map(path ->
                        Path.of(path.toString().endsWith(REPORT_SUFFIX) ? path.toString() : path + REPORT_SUFFIX)))
                .orElseGet(() -> findUnusedName(programName));
        if (isUsed(report) && !hasOption(nsysOptions, "-f", "--force-overwrite")) {
            throw new BadInputException(
                    report + " has an earlier recording: delete it, or choose another name with -o.");
        }
        List<String> command = new ArrayList<>(List.of(nsys.toString(), "profile"));
        boolean hasOwnApis = hasOption(nsysOptions, "-t", "--trace");
        if (!hasOwnApis) {
            command.add("--trace=cuda,openacc,nvtx" + (task.isPresent() ? ",mpi" : ""));
        }
        if (task.isPresent()
                && !hasOption(nsysOptions, "--mpi-impl")
                && (!hasOwnApis || nsysOptions.stream().anyMatch(word -> word.matches("(.*[,=t])?mpi(,.*)?")))) {
            MpiImplementation.detectImplementation(program.getFirst(), environment)
                    .ifPresent(mpi -> command.add("--mpi-impl=" + mpi.getNsysName()));
        }
        command.add("--output=" + report.toString().replace("%", "%%"));
        command.addAll(nsysOptions);
        command.addAll(program);
        return new RecordingPlan(command, report, task);
    }

    private static boolean hasOption(List<String> words, String... names) {
        return words.stream()
                .anyMatch(word -> Stream.of(names)
                        .anyMatch(name ->
                                word.equals(name) || word.startsWith(name.startsWith("--") ? name + "=" : name)));
    }

    /** The ranks cannot agree on an unused name, but under Slurm they all know one. */
    private static String formatJobSuffix(Map<String, String> environment) {
        return "-"
                + Stream.of("SLURM_JOB_ID", "SLURM_STEP_ID")
                        .map(environment::get)
                        .filter(Objects::nonNull)
                        .reduce((job, step) -> job + "." + step)
                        .orElse("job");
    }

    private static Path findUnusedName(String programName) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> Path.of(programName + (number == 1 ? "" : "-" + number) + REPORT_SUFFIX))
                .filter(report -> !isUsed(report))
                .findFirst()
                .orElseThrow();
    }

    /** An export can be all that is left of a recording. */
    private static boolean isUsed(Path report) {
        String stem = report.toString().substring(0, report.toString().length() - REPORT_SUFFIX.length());
        return Stream.of(REPORT_SUFFIX, ".sqlite", ".qdstrm").anyMatch(suffix -> Files.exists(Path.of(stem + suffix)));
    }

    /** Returns what opens the whole run: the report, or the directory of the job. */
    public Path getRunPath() {
        return task.isPresent() ? Objects.requireNonNull(report.getParent()) : report;
    }
}

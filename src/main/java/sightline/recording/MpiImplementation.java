package sightline.recording;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sightline.util.Executables;

/** The MPI ABIs that nsys can trace. With the wrong one, the program crashes or no call is recorded. */
enum MpiImplementation {
    OPENMPI("libopen-pal|libmpi\\.so\\.[24]0", "OMPI_COMM_WORLD_RANK"),
    /** Also Cray MPICH, Intel MPI and MVAPICH. */
    MPICH(
            "libmpich|libmpi_(cray|gnu|intel|nvidia)|libmpi\\.so\\.12",
            "MPI_LOCALRANKID|MV2_COMM_WORLD_RANK|CRAY_MPICH_VERSION|I_MPI_ROOT");

    private final Pattern libraries;
    private final Pattern variables;

    MpiImplementation(String libraries, String variables) {
        this.libraries = Pattern.compile(libraries);
        this.variables = Pattern.compile(variables);
    }

    String getNsysName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** srun starts either kind, so the libraries of the program take precedence over the variables of the launcher. */
    static Optional<MpiImplementation> detectImplementation(String program, Map<String, String> environment) {
        String linkedLibraries = Executables.findExecutable(Path.of(program))
                .map(MpiImplementation::listLibraries)
                .orElse("");
        return Stream.of(values())
                .filter(mpi -> mpi.libraries.matcher(linkedLibraries).find())
                .findFirst()
                .or(() -> Stream.of(values())
                        .filter(mpi -> environment.keySet().stream().anyMatch(mpi.variables.asMatchPredicate()))
                        .findFirst());
    }

    /** Returns the empty string for a script, and on a system without ldd. */
    private static String listLibraries(Path program) {
        try (InputStream output = new ProcessBuilder(
                        "ldd", program.toAbsolutePath().toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start()
                .getInputStream()) {
            return new String(output.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException _) {
            return "";
        }
    }
}

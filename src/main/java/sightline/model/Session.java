package sightline.model;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How and when a recording was made. Unknown texts are empty, and unknown numbers 0.
 *
 * @param tool such as {@code nsys 2025.3.2}
 * @param arguments of the program; they can hold secrets, so they are shown only on request
 * @param startNs in ns since 1970
 * @param epochOfZeroNs the Unix time of timestamp 0: the session start, or 0 if timestamps are absolute
 * @param requested the APIs that tracing was requested for, if the file records them
 */
public record Session(
        String tool,
        String program,
        List<String> arguments,
        long startNs,
        long epochOfZeroNs,
        long durationNs,
        Optional<Set<Api>> requested,
        List<ProfilerMessage> messages) {
    public static final String NVPROF = "nvprof";

    public String formatCommandLine() {
        return (program + " " + String.join(" ", arguments)).strip();
    }
}

package sightline.recording;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.Stream;
import sightline.util.BadInputException;
import sightline.util.NativeFunction;

/** Runs nsys so that the program notices nothing of Sightline: it has the same streams, signals and environment. */
public final class Recorder {

    private Recorder() {}

    /** Undoes the locale that the launcher script has set for the JVM. */
    private static List<String> restoreEnvironment(List<String> command) {
        String locale = System.getProperty("sightline.original.locale");
        List<String> prefix = locale == null
                ? List.of()
                : locale.isEmpty() ? List.of("env", "-u", "LC_ALL") : List.of("env", "LC_ALL=" + locale);
        return Stream.concat(prefix.stream(), command.stream()).toList();
    }

    /** Waits for nsys, and returns its exit status, which is that of the program. */
    public static int runCommand(List<String> command) {
        Process process;
        try {
            process =
                    new ProcessBuilder(restoreEnvironment(command)).inheritIO().start();
        } catch (IOException failure) {
            throw new BadInputException(command.getFirst() + " cannot be run.", failure);
        }
        try (SignalForwarder _ = new SignalForwarder(process)) {
            return process.onExit().join().exitValue();
        } catch (ReflectiveOperationException failure) {
            process.destroy();
            throw new IllegalStateException(failure);
        }
    }

    /**
     * Replaces this process with nsys, and returns only by an exception. A child of the JVM would lose the file descriptor
     * through which MPICH reaches its launcher, and each rank would keep a JVM.
     */
    public static void replaceProcess(List<String> command) {
        List<String> words = restoreEnvironment(command);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment arguments = arena.allocate(ValueLayout.ADDRESS, words.size() + 1L);
            for (int index = 0; index < words.size(); index++) {
                arguments.setAtIndex(ValueLayout.ADDRESS, index, arena.allocateFrom(words.get(index)));
            }
            NativeFunction.findInLibc(
                            "execvp",
                            FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS))
                    .callFunction(arena.allocateFrom(words.getFirst()), arguments);
        }
        throw new BadInputException(command.getFirst() + " cannot be run.");
    }
}

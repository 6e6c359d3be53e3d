package sightline.analysis.calltree;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import sightline.analysis.calltree.CallLabel.Kind;
import sightline.model.CallStack;
import sightline.model.CallStack.Frame;

/** Tells the user's program from libraries, runtimes and the profiler's placeholders in a sampled call stack. */
public final class StackFilter {
    /** Runtime code that is linked into the executable. */
    private static final Pattern RUNTIME_FUNCTION =
            Pattern.compile("_start|_init|_+(libc|pgi|nv|nvf|c_m|f[dsv]_|mth|kmp|cudart|cuda|gfortran|intel|svml|mp_).*"
                    + "|(pgf90|pghpf|GOMP|GOACC|gomp|for|P?MPI|p?mpi|ompi|libcudart)_.*|cuda[A-Z]\\w*|cudart::.*");

    private static final Pattern OPENMP_MODULE =
            Pattern.compile("lib(gomp|omp|iomp5|nvomp|craymp)(-[0-9a-f]+)?\\.so.*");
    private static final Pattern OPENMP_FUNCTION = Pattern.compile("(gomp|__kmp)_.*");
    private static final Pattern SYSTEM_MODULE = Pattern.compile("\\[.*|lib(c|pthread|ToolsInjection\\w*)[-.].*");

    private StackFilter() {}

    /** Returns false for {@code [Max depth]} and {@code [Broken backtraces]}. */
    public static boolean isRealFrame(Frame frame) {
        return !frame.function().startsWith("[");
    }

    /** Returns true for code of the executable, other than that of a runtime. */
    public static boolean isUserFrame(Frame frame) {
        return isRealFrame(frame)
                && !frame.module().startsWith("[")
                && !frame.module().contains(".so")
                && !frame.module().toLowerCase(Locale.ROOT).endsWith(".dll")
                && !isRuntimeFunction(frame.function());
    }

    public static boolean isRuntimeFunction(String function) {
        return RUNTIME_FUNCTION.matcher(function).matches();
    }

    /** Returns the innermost function of the executable that has a symbol. */
    public static Optional<String> findUserFunction(CallStack stack) {
        return stack.frames().stream()
                .filter(frame -> frame.hasSymbol() && isUserFrame(frame))
                .map(Frame::function)
                .findFirst();
    }

    /** Returns true if the stack is in an OpenMP runtime, and has nothing else but system code. */
    public static boolean isIdleWorker(CallStack stack) {
        return stack.frames().stream().anyMatch(StackFilter::isOpenMpFrame)
                && stack.frames().stream()
                        .allMatch(frame -> isOpenMpFrame(frame)
                                || SYSTEM_MODULE.matcher(frame.module()).matches());
    }

    private static boolean isOpenMpFrame(Frame frame) {
        return OPENMP_MODULE.matcher(frame.module()).matches()
                || OPENMP_FUNCTION.matcher(frame.function()).matches();
    }

    /** Groups the unresolved addresses of a module, since they differ between samples and ranks. */
    public static Frame foldUnresolvedFrame(Frame frame) {
        return frame.hasSymbol() ? frame : new Frame("(no symbol in " + frame.module() + ")", frame.module());
    }

    /**
     * Returns the labels of a stack from the outermost caller. It is never empty.
     *
     * @param showsLibraries if false, time in a library counts toward its nearest caller in the program
     */
    static List<CallLabel> createLabels(CallStack stack, boolean showsLibraries) {
        List<CallLabel> labels = new ArrayList<>();
        for (Frame frame : stack.frames()) {
            boolean isUserFrame = isUserFrame(frame);
            if (isUserFrame || (showsLibraries && isRealFrame(frame))) {
                CallLabel label = new CallLabel(
                        isUserFrame ? Kind.FUNCTION : Kind.LIBRARY,
                        foldUnresolvedFrame(frame).function(),
                        frame.module(),
                        null);
                if (labels.size() < CallTree.MAX_DEPTH
                        && (labels.isEmpty() || !labels.getLast().equals(label))) {
                    labels.add(label);
                }
            }
            // Unwinding can run past the entry point, into stale frames.
            if (frame.function().equals("_start")) {
                break;
            }
        }
        return labels.isEmpty()
                ? List.of(new CallLabel(Kind.PLACEHOLDER, "(no caller in the program)"))
                : labels.reversed();
    }
}

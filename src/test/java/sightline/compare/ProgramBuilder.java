package sightline.compare;

import java.nio.file.Path;
import sightline.model.OpenAccKind;
import sightline.testing.TraceBuilder;

/** Writes the trace of a small OpenACC program in which each step runs its loops in order, synchronously. */
final class ProgramBuilder {
    static final long MS = 1_000_000;
    static final long FIRST_STEP = 100 * MS;
    /** The duration of a loop in excess of its kernel, split evenly before and after the kernel. */
    static final long OVERHEAD = 20_000;

    /** A {@code parallel loop}, with the grid size and duration of its kernel. */
    record Loop(int line, int grid, long time) {}

    private final TraceBuilder trace = new TraceBuilder();
    private boolean tracesOpenAcc = true;
    private long now = FIRST_STEP;

    ProgramBuilder withoutOpenAcc() {
        tracesOpenAcc = false;
        return this;
    }

    TraceBuilder addTrace() {
        return trace;
    }

    ProgramBuilder setSteps(int count, Loop... loops) {
        for (int step = 0; step < count; step++) {
            addStep(0, loops);
        }
        return this;
    }

    /** Adds a step with host idle time before each loop. */
    ProgramBuilder addStep(long pause, Loop... loops) {
        long start = now;
        for (Loop loop : loops) {
            now += pause;
            openRun(loop);
        }
        trace.addNvtx("step", start, now);
        return this;
    }

    private void openRun(Loop loop) {
        String kernel = "main_" + loop.line() + "_gpu";
        long launched = now + OVERHEAD / 2;
        long end = now + loop.time() + OVERHEAD;
        if (tracesOpenAcc) {
            trace.addOpenAcc(OpenAccKind.COMPUTE_CONSTRUCT, "heat.c", loop.line(), now, end)
                    .addOpenAcc(OpenAccKind.ENQUEUE_LAUNCH, "heat.c", loop.line(), kernel, now, launched);
        }
        trace.addCall("cuLaunchKernel", now, launched)
                .addKernel(kernel, loop.grid(), 128, launched, launched + loop.time())
                .addCall("cuStreamSynchronize", launched, end);
        now = end;
    }

    Path writeTrace(Path directory, String name) {
        return trace.writeTo(directory.resolve(name + ".sqlite"));
    }
}

package sightline.analysis.kernel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import sightline.model.EventColumn;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.KernelNames;
import sightline.model.TracedProcess;
import sightline.util.Executables;

/** Builds the Nsight Compute command that profiles one launch of a kernel. */
public final class NcuCommand {
    private NcuCommand() {}

    /** The program's arguments can hold secrets, so the command has a placeholder for them. */
    public static String formatCommand(EventRef event, GpuOp.Kernel kernel) {
        TracedProcess process = event.process();
        EventTable<GpuOp> work = process.getEvents().getGpuWork();
        // ncu matches the base name by default, and all instances of a template share that.
        boolean byMangledName = KernelNames.isMangled(kernel.mangledName())
                && work.getDescriptors().stream()
                        .anyMatch(op -> op instanceof GpuOp.Kernel other
                                && other.baseName().equals(kernel.baseName())
                                && !other.name().equals(kernel.name()));
        Function<GpuOp.Kernel, String> nameFunction =
                byMangledName ? GpuOp.Kernel::mangledName : GpuOp.Kernel::baseName;
        String name = nameFunction.apply(kernel);
        long earlierCount = work.findRows(op -> op instanceof GpuOp.Kernel other
                        && nameFunction.apply(other).equals(name))
                .filter(row -> isLaunchedBefore(work, row, event.row()))
                .count();
        List<String> words = new ArrayList<>(List.of("ncu", "--set", "full"));
        if (byMangledName) {
            Collections.addAll(words, "--kernel-name-base", "mangled");
        }
        Collections.addAll(
                words, "--kernel-name", name, "--launch-skip", Long.toString(earlierCount), "--launch-count", "1");
        words.add(findProgram(process));
        return Executables.formatCommand(words)
                + (process.getInfo().session().arguments().isEmpty() ? "" : " ARGUMENTS");
    }

    /** Correlation ids ascend with the launch calls of all threads. The kernels of a graph have one id. */
    private static boolean isLaunchedBefore(EventTable<GpuOp> work, int row, int otherRow) {
        long id = work.getValue(EventColumn.CORRELATION, row);
        long otherId = work.getValue(EventColumn.CORRELATION, otherRow);
        return id == otherId ? work.getStartNs(row) < work.getStartNs(otherRow) : id < otherId;
    }

    /** The command of the recording can be a launcher such as {@code mpirun}. The name of a process can be truncated. */
    private static String findProgram(TracedProcess process) {
        String command = process.getInfo().session().program();
        String name = process.getInfo().programs().getOrDefault(process.getPid(), "");
        if (!command.isEmpty()
                && command.substring(command.lastIndexOf('/') + 1).startsWith(name)) {
            return command.startsWith("-") ? "./" + command : command;
        }
        return name.isEmpty() ? "PROGRAM" : "./" + name;
    }
}

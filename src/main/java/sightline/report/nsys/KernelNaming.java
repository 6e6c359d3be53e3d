package sightline.report.nsys;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import sightline.analysis.correlation.OriginCursor;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.NvtxRange;
import sightline.model.ProcessEvents;
import sightline.storage.column.LongColumn;

/** The report arguments of nsys that change the names of kernels: {@code :base}, {@code :mangled} and {@code :nvtx-name}. */
record KernelNaming(List<String> arguments) {
    static final String BASE = "base";
    static final String MANGLED = "mangled";
    static final String NVTX_NAME = "nvtx-name";

    Set<EventKind> getRequirements() {
        return arguments.contains(NVTX_NAME) ? Set.of(EventKind.NVTX, EventKind.CUDA_CALLS) : Set.of();
    }

    /** Returns a view in which the kernels have their new names, so that every report groups by those. */
    ScopedProcess renameKernels(ScopedProcess scoped) {
        ProcessEvents events = scoped.getEvents();
        EventTable<GpuOp> work = events.getGpuWork();
        EventTable<NvtxRange> ranges = events.getNvtxRanges();
        OriginCursor origins = new OriginCursor(scoped.getProcess(), work);
        boolean hasPrefixes = arguments.contains(NVTX_NAME);
        List<GpuOp> descriptors = new ArrayList<>();
        Long2IntMap idsByRangeAndWork = new Long2IntOpenHashMap();
        LongColumn ids = LongColumn.fromFunction(work.size(), row -> {
            int range = hasPrefixes ? origins.findRange(row) : EventTable.NONE;
            long key = (range == EventTable.NONE ? -1L : ranges.getDescriptorId(range)) << Integer.SIZE
                    | work.getDescriptorId(row);
            return idsByRangeAndWork.computeIfAbsent(key, _ -> {
                String prefix = range == EventTable.NONE
                        ? ""
                        : scoped.getScope()
                                        .normalizeDescriptor(ranges.getDescriptor(range))
                                        .text() + "/";
                descriptors.add(
                        work.getDescriptor(row) instanceof GpuOp.Kernel kernel
                                ? new GpuOp.Kernel(prefix + selectName(kernel), kernel.launchConfig())
                                : work.getDescriptor(row));
                return descriptors.size() - 1;
            });
        });
        EventTable<GpuOp> renamed = work.withDescriptors(ids, descriptors);
        return scoped.withEvents(new ProcessEvents(
                kind -> kind == EventKind.KERNELS ? renamed : events.getTable(kind), events.getMpiArguments()));
    }

    private String selectName(GpuOp.Kernel kernel) {
        return arguments.contains(BASE)
                ? kernel.baseName()
                : arguments.contains(MANGLED) ? kernel.mangledName() : kernel.name();
    }
}

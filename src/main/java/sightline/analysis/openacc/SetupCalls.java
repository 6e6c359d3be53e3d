package sightline.analysis.openacc;

import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sightline.model.CudaCall;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.TracedProcess;
import sightline.storage.column.LongColumn;

/** The CUDA calls that a process makes once however long it runs: it loads code, and allocates pinned staging buffers. */
public final class SetupCalls {
    private static final Pattern LOADING =
            Pattern.compile("cu(Init|CtxCreate|DevicePrimaryCtxRetain|ModuleLoad|LibraryLoad|Link).*");
    private static final Pattern PINNING = Pattern.compile("cuMem(HostAlloc|AllocHost).*");

    /** A process that pins memory more often does so in a loop. */
    private static final int MAX_PINNING_CALLS = 3;

    private SetupCalls() {}

    /** Returns the rows of those calls. It covers all events, since a scope cannot show what recurs. */
    public static LongColumn findRows(TracedProcess process) {
        return process.findOrBuildPart("setup-calls", Set.of(EventKind.CUDA_CALLS), LongColumn.class, () -> {
            EventTable<CudaCall> calls = process.getEvents().getCudaCalls();
            IntStream pinning = calls
                    .findRows(SetupCalls::pinsMemory)
                    .boxed()
                    .collect(Collectors.groupingBy(
                            row -> calls.getDescriptor(row).name()))
                    .values()
                    .stream()
                    .filter(rows -> rows.size() <= MAX_PINNING_CALLS)
                    .flatMapToInt(rows -> rows.stream().mapToInt(Integer::intValue));
            return LongColumn.fromValues(IntStream.concat(
                            pinning,
                            calls.findRows(call -> LOADING.matcher(call.name()).matches()))
                    .sorted()
                    .asLongStream()
                    .toArray());
        });
    }

    public static boolean pinsMemory(CudaCall call) {
        return PINNING.matcher(call.name()).matches();
    }
}

package sightline.importer.nsys;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.importer.load.CuptiMappings;
import sightline.importer.load.RowKey;
import sightline.importer.load.SchemaAdapter;
import sightline.importer.load.TableMapping;
import sightline.importer.load.TimestampBounds;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.Schema;
import sightline.importer.sqlite.SourceTable;
import sightline.importer.sqlite.StringTable;
import sightline.model.CallStack;
import sightline.model.CudaCall;
import sightline.model.EventColumn;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.GpuOp;
import sightline.model.LaunchConfig;
import sightline.model.MemoryChange;
import sightline.model.MemoryKind;
import sightline.model.MpiCall;
import sightline.model.NamedEvent;
import sightline.model.PageFault;
import sightline.model.TrackKey;

/** Maps the tables of an Nsight Systems export, version 2020.3 or later. */
final class NsysSchemaAdapter extends SchemaAdapter {
    private static final int OS_CALL_CLASS = 27;
    private static final int CUBLAS_CALL_CLASS = 29;

    private static final Pattern VERSION_SUFFIX = Pattern.compile("_v.{4}$");

    private final List<String> openMpTables;
    private final NsysNvtxTable nvtx;
    private final NsysGpuMetricsTable metrics;
    private final boolean mpiIsNvtx;

    NsysSchemaAdapter(
            Schema schema, NsysNvtxTable nvtx, NsysGpuMetricsTable metrics, boolean hasRanks, TimestampBounds bounds) {
        super(bounds);
        this.nvtx = nvtx;
        this.metrics = metrics;
        openMpTables = schema.findTablesByPrefix("OPENMP_EVENT_KIND_");
        mpiIsNvtx = hasRanks
                && mapMpiCalls(schema::getTable).stream()
                        .allMatch(table -> table.getSource().isEmpty())
                && nvtx.hasMpiDomain();
        describeTables(schema::getTable);
    }

    @Override
    public StringTable openStringTable(Database database) {
        return StringTable.openNsysTable(database);
    }

    @Override
    protected Stream<TableMapping> mapTables(Function<String, SourceTable> table) {
        CuptiMappings cupti = new CuptiMappings(table, key -> GlobalId.getPid(key.getRequiredLong("globalPid")));
        return Stream.of(
                        cupti.mapOpenAcc("globalTid", GlobalId::decodeOnThread),
                        Stream.of(
                                CuptiMappings.addCorrelation(mapThreadEvents(
                                                EventKind.CUDA_CALLS,
                                                table.apply(CuptiMappings.PREFIX + "RUNTIME"),
                                                NsysSchemaAdapter::decodeCudaCall))
                                        .addKeyColumns("nameId")
                                        .expectColumns("nameId")
                                        .addDetailColumns("returnValue"),
                                cupti.mapKernels("KERNEL", "demangledName", NsysSchemaAdapter::decodeKernel)
                                        .addDetailColumns("shortName mangledName"),
                                cupti.mapCopies("MEMCPY", 0),
                                cupti.mapMemsets("memKind", 0),
                                cupti.mapGpuWork(
                                                EventKind.GRAPHS,
                                                "GRAPH_TRACE",
                                                key -> new GpuOp.Graph(key.getInt("graphId")))
                                        .addKeyColumns("graphId"),
                                mapDeviceEvents(
                                        new NamedEvent(EventKind.CUDA_SYNC, "Synchronization"),
                                        table.apply(CuptiMappings.PREFIX + "SYNCHRONIZATION")),
                                nvtx.mapRanges(),
                                metrics.mapSamples(table.apply(NsysGpuMetricsTable.NAME)),
                                mapCalls(EventKind.CUBLAS, table.apply("CUBLAS_EVENTS"), CUBLAS_CALL_CLASS),
                                mapCalls(EventKind.OS_CALLS, table.apply("OSRT_API"), OS_CALL_CLASS),
                                mapNamedEvents(EventKind.OVERHEAD, table.apply("PROFILER_OVERHEAD")),
                                mapMemoryChanges(table.apply("CUDA_GPU_MEMORY_USAGE_EVENTS")),
                                mapPageFaults(table.apply("CUDA_UM_CPU_PAGE_FAULT_EVENTS"), false)
                                        .setTimeColumns("start", "start"),
                                mapPageFaults(table.apply("CUDA_UM_GPU_PAGE_FAULT_EVENTS"), true)
                                        .addColumn(EventColumn.COUNT, "numberOfPageFaults")),
                        mpiIsNvtx ? Stream.of(nvtx.mapMpiCalls()) : mapMpiCalls(table).stream(),
                        openMpTables.stream().map(name -> mapNamedEvents(EventKind.OPENMP, table.apply(name))),
                        NsysEventRecordTable.mapRecords(
                                table.apply(NsysEventRecordTable.NAME), table.apply(CuptiMappings.PREFIX + "RUNTIME")),
                        NsysSchedulingTable.mapIntervals(table.apply(NsysSchedulingTable.NAME)),
                        Stream.of(mapSamples(table.apply("COMPOSITE_EVENTS")))
                                .filter(_ -> !table.apply("SAMPLING_CALLCHAINS").isEmpty()))
                .flatMap(Function.identity());
    }

    /** Maps synchronizations or event records. The column {@code syncType} is not read, since real exports have wrong values in it. */
    static TableMapping mapDeviceEvents(NamedEvent event, SourceTable source) {
        return new TableMapping(
                        event.kind(),
                        source,
                        key -> new TableMapping.DecodedKey(
                                GlobalId.getPid(key.getRequiredLong("globalPid")),
                                new TrackKey.GpuDevice(key.getInt("deviceId")),
                                event))
                .addKeyColumns("globalPid deviceId")
                .addOptionalId(EventColumn.STREAM, "streamId")
                .addOptionalId(EventColumn.CUDA_EVENT, "eventId")
                .addColumn(EventColumn.CORRELATION, "correlationId");
    }

    private static TableMapping mapThreadEvents(
            EventKind kind, SourceTable source, Function<RowKey, EventDescriptor> descriptor) {
        return new TableMapping(kind, source, key -> GlobalId.decodeOnThread(key, descriptor.apply(key)))
                .addKeyColumns("globalTid")
                .expectColumns("globalTid");
    }

    private static GpuOp.Kernel decodeKernel(RowKey key, @Nullable LaunchConfig launchConfig) {
        String name = key.resolveName("demangledName");
        return new GpuOp.Kernel(
                name,
                launchConfig,
                key.resolveNameOrDefault("shortName", name),
                key.resolveNameOrDefault("mangledName", name));
    }

    /** As in nsys, {@code cudaMalloc_v3020} loses its suffix, and {@code cuMemAlloc_v2} does not. */
    private static CudaCall decodeCudaCall(RowKey key) {
        return new CudaCall(
                VERSION_SUFFIX.matcher(key.resolveName("nameId")).replaceFirst(""), key.getInt("returnValue"));
    }

    private static TableMapping mapNamedEvents(EventKind kind, SourceTable source) {
        return mapThreadEvents(kind, source, key -> new NamedEvent(kind, key.resolveName("nameId")))
                .addKeyColumns("nameId")
                .expectColumns("nameId");
    }

    /** Rows of any class other than {@code eventClass} are the profiler's own marks. */
    private static TableMapping mapCalls(EventKind kind, SourceTable source, int eventClass) {
        return mapNamedEvents(kind, source)
                .setCondition("ifnull(" + source.selectOrNull("eventClass") + " = " + eventClass + ", 1)");
    }

    private static List<TableMapping> mapMpiCalls(Function<String, SourceTable> table) {
        return List.of(
                mapMpiCalls(table.apply("MPI_P2P_EVENTS"), MpiCall.Source.P2P),
                mapMpiCalls(table.apply("MPI_COLLECTIVES_EVENTS"), MpiCall.Source.COLLECTIVE),
                mapMpiCalls(table.apply("MPI_START_WAIT_EVENTS"), MpiCall.Source.START_WAIT),
                mapMpiCalls(table.apply("MPI_OTHER_EVENTS"), MpiCall.Source.OTHER));
    }

    private static TableMapping mapMpiCalls(SourceTable table, MpiCall.Source source) {
        return mapThreadEvents(EventKind.MPI, table, key -> new MpiCall(key.resolveName("textId"), source))
                .addKeyColumns("textId")
                .expectColumns(source == MpiCall.Source.P2P ? "textId remoteRank tag size" : "textId")
                .addColumn(EventColumn.BYTES, "size")
                .addColumn(EventColumn.RECEIVED_BYTES, "recvSize")
                .addColumn(EventColumn.PEER, source == MpiCall.Source.COLLECTIVE ? "rootRank" : "remoteRank")
                .addColumn(EventColumn.TAG, "tag")
                .addColumn(EventColumn.COMMUNICATOR, "commHandle")
                .addColumn(EventColumn.COMMUNICATOR_UID, "commUid")
                .addColumn(EventColumn.REQUEST, "requestHandle");
    }

    /** Skips rows with no cycles, which are backtraces of a thread that was being descheduled. */
    private static TableMapping mapSamples(SourceTable source) {

        return mapThreadEvents(EventKind.CPU_SAMPLES, source, NsysSchemaAdapter::decodeStack)
                .setTimeColumns("start", "start")
                .setCondition(source.selectOrNull("cpuCycles") + " IS NOT 0")
                .setKeyText(
                        "(SELECT group_concat(CAST(symbol AS INTEGER) || ' ' || ifnull(CAST(module AS INTEGER), -1), ' '"
                                + " ORDER BY stackDepth) FROM SAMPLING_CALLCHAINS AS chain WHERE chain.id = event.id)");
    }

    private static CallStack decodeStack(RowKey key) {
        String[] ids = key.getText().split(" ", -1);
        List<CallStack.Frame> frames = new ArrayList<>();
        for (int i = 0; i + 1 < ids.length; i += 2) {
            frames.add(new CallStack.Frame(
                    key.resolveName(Long.parseLong(ids[i])),
                    CuptiMappings.getBaseName(key.resolveName(Long.parseLong(ids[i + 1])))));
        }
        return new CallStack(frames.isEmpty() ? List.of(new CallStack.Frame(RowKey.UNKNOWN, "")) : frames);
    }

    private static TableMapping mapMemoryChanges(SourceTable source) {
        return new TableMapping(
                        EventKind.GPU_MEMORY,
                        source,
                        key -> GlobalId.decodeInProcess(
                                key,
                                new MemoryChange(
                                        key.getInt("deviceId"),
                                        key.getEnum("memKind", 0, MemoryKind.UNKNOWN),
                                        key.getRequiredLong("memoryOperationType") == 0)))
                .setTimeColumns("start", "start")
                .addKeyColumns("globalPid deviceId memKind memoryOperationType")
                .addColumn(EventColumn.BYTES, "bytes");
    }

    private static TableMapping mapPageFaults(SourceTable source, boolean onGpu) {
        return new TableMapping(
                        EventKind.PAGE_FAULTS,
                        source,
                        key -> GlobalId.decodeInProcess(
                                key,
                                new PageFault(
                                        onGpu,
                                        key.resolveNameOrDefault("CpuInstruction", ""),
                                        key.resolveNameOrDefault("sourceFile", ""),
                                        (int) key.getOrDefault("sourceLine", -1))))
                .addKeyColumns("globalPid")
                .addDetailColumns("CpuInstruction sourceFile sourceLine")
                .addColumn(EventColumn.ADDRESS, "address");
    }
}

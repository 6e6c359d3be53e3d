package sightline.importer.nsys;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.importer.load.CuptiMappings;
import sightline.importer.load.SchemaAdapter;
import sightline.importer.load.SchemaCoverageScanner;
import sightline.importer.load.TraceFile;
import sightline.importer.load.TraceMetadata;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.RowCursor;
import sightline.importer.sqlite.Schema;
import sightline.importer.sqlite.StringTable;
import sightline.model.Api;
import sightline.model.Communicator;
import sightline.model.CudaResources;
import sightline.model.EventColumn;
import sightline.model.Machine;
import sightline.model.ProfilerMessage;
import sightline.model.RankMapping;
import sightline.model.RecordingInfo;
import sightline.model.Session;
import sightline.model.ThreadInfo;
import sightline.util.FileStamp;

/** Reads the session, machine, processes and ranks of an export. It never reads the recorded environment. */
public final class NsysMetadataReader {
    private static final Pattern RANK_NAME = Pattern.compile("MPI Rank (\\d{1,7})");
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?:\\b|(?<=^-[a-z]))([A-Z_][A-Z0-9_]*|[a-z]+_proxy)=.*", Pattern.DOTALL);
    private static final String ARGUMENT = "PROCESS_0:ARGUMENT_";
    private static final Map<String, Api> EVENT_TYPES = Map.of(
            "OpenACC",
            Api.OPENACC,
            "Cuda",
            Api.CUDA,
            "NvtxEvents",
            Api.NVTX,
            "OSRuntime",
            Api.OS,
            "OpenMP",
            Api.OPENMP);
    private static final Set<Long> WARNING_OR_ERROR = Set.of(2L, 3L);

    private static final Set<String> LAUNCHER_NAMES = Set.of("nsys-launcher", "ProcessLauncher");

    /** Exports of one major version differ only in added tables and columns. */
    private static final int MAX_SCHEMA_MAJOR_VERSION = 3;

    /** A shorter argument is no secret, and would match ordinary words in the profiler's messages. */
    private static final int MIN_SECRET_LENGTH = 8;

    private final Database database;
    private final Schema schema;
    private final StringTable strings;

    public NsysMetadataReader(Database database, Schema schema) {
        this.database = database;
        this.schema = schema;
        strings = StringTable.openNsysTable(database);
    }

    public TraceFile readMetadata(FileStamp inputFile, FileStamp file, Supplier<Database> connect) {
        Session session = readSession();
        Map<ThreadInfo.Key, ThreadInfo> threads = readThreads();
        RankMapping ranks = readRanks(threads);
        NsysGpus gpus = new NsysGpus(schema, readSystemValue("Hostname"));
        Set<Long> traced = new HashSet<>(ranks.byPid().keySet());
        session.messages().forEach(diagnostic -> traced.add(diagnostic.pid()));
        gpus.getDevices().keySet().forEach(device -> traced.add(device.pid()));
        traced.remove(0L);
        threads.keySet().removeIf(thread -> !traced.contains(thread.pid()));

        CudaResources resources = NsysGpus.readResources(schema);
        SchemaAdapter adapter = new NsysSchemaAdapter(
                schema,
                new NsysNvtxTable(schema.getTable("NVTX_EVENTS"), connect),
                new NsysGpuMetricsTable(schema, resources),
                !ranks.byPid().isEmpty(),
                NsysTimeBase.readBounds(database, schema, session, connect));
        Machine machine =
                new Machine(readSystemValue("Hostname"), readDriverVersion(), readCudaVersion(), gpus.getGpus());
        RecordingInfo info = new RecordingInfo(
                inputFile,
                session,
                machine,
                TraceFile.countRecords(adapter),
                gpus.getDevices(),
                resources,
                readPrograms(traced, threads, session),
                threads,
                readCommunicators(isNormalized() ? session.startNs() : 0),
                SchemaCoverageScanner.scanSchema(schema, adapter, diagnoseExport(inputFile)));
        String sessionUuid = isFiltered() ? "" : readValue("META_DATA_CAPTURE", "PROFILING_SESSION_UUID");
        return new TraceFile(new TraceMetadata(info, ranks, sessionUuid), adapter, file);
    }

    private List<Diagnostic> diagnoseExport(FileStamp file) {
        List<Diagnostic> diagnostics = new ArrayList<>();
        String version = readExportValue("EXPORT_SCHEMA_VERSION");
        if (parseLongOrZero(version.replaceFirst("\\..*", "")) > MAX_SCHEMA_MAJOR_VERSION) {
            diagnostics.add(DiagnosticCode.SCHEMA_NEWER.create(version, MAX_SCHEMA_MAJOR_VERSION + ".x"));
        }
        if (isFiltered()) {
            diagnostics.add(DiagnosticCode.EXPORT_FILTERED.create(
                    String.valueOf(file.path().getFileName())));
        }
        return diagnostics;
    }

    private boolean isFiltered() {
        return !(readExportValue("EXPORT_PARAM_TABLES_TO_EXPORT") + readExportValue("EXPORT_PARAM_TIMES_TO_EXPORT"))
                .isEmpty();
    }

    private boolean isNormalized() {
        return readExportValue("EXPORT_PARAM_TIME_NORMALIZE").equals("true");
    }

    private String readExportValue(String name) {
        return readValue(schema.hasTable("META_DATA_EXPORT") ? "META_DATA_EXPORT" : "EXPORT_META_DATA", name);
    }

    private Session readSession() {
        long startNs = schema.readFirstLong("TARGET_INFO_SESSION_START_TIME", "utcEpochNs");
        long shiftNs = parseLongOrZero(readExportValue("EXPORT_PARAM_TIME_SHIFT")) + (isNormalized() ? startNs : 0);
        String version = readExportValue("EXPORT_PRODUCT_VERSION").replaceFirst("^(\\d+\\.\\d+\\.\\d+).*", "$1");
        List<String> arguments = readArguments();
        return new Session(
                ("nsys " + version).strip(),
                stripArguments(readValue("META_DATA_CAPTURE", "PROCESS_0:COMMAND")),
                arguments.stream().map(NsysMetadataReader::redactAssignments).toList(),
                startNs,
                startNs - shiftNs,
                schema.readFirstLong("ANALYSIS_DETAILS", "duration"),
                readRequestedApis(),
                readProfilerMessages(arguments));
    }

    /** Old exports have no message table. There, the overhead events show which runtimes the profiler attached to. */
    private List<ProfilerMessage> readProfilerMessages(List<String> arguments) {
        if (!schema.hasTable("DIAGNOSTIC_EVENT")
                && schema.getTable("PROFILER_OVERHEAD").hasColumn("nameId")) {
            return database.queryList(
                    "SELECT value FROM StringIds WHERE id IN (SELECT nameId FROM PROFILER_OVERHEAD LIMIT 1000) AND value LIKE '% initialization'",
                    row -> new ProfilerMessage(0, false, row.getText(0)));
        }
        return schema.selectRows(
                "DIAGNOSTIC_EVENT",
                "globalPid severity text",
                row -> new ProfilerMessage(
                        row.getLong(0) < 0 ? 0 : GlobalId.getPid(row.getLong(0)),
                        WARNING_OR_ERROR.contains(row.getLong(1)),
                        redactAssignments(redactArguments(row.getText(2), arguments))));
    }

    private List<String> readArguments() {
        return schema.hasTable("META_DATA_CAPTURE")
                ? database.queryList(
                        "SELECT value FROM META_DATA_CAPTURE WHERE name GLOB '" + ARGUMENT
                                + "*' ORDER BY length(name), name",
                        row -> row.getText(0))
                : List.of();
    }

    /** A process can put its arguments into its name. */
    private static String stripArguments(String program) {
        return program.replaceFirst("(?s)\\s+(-|\\S*=).*", "");
    }

    private static String redactArguments(String message, List<String> arguments) {
        return arguments.stream()
                .filter(argument -> argument.length() >= MIN_SECRET_LENGTH)
                .reduce(message, (text, argument) -> text.replace(argument, "..."));
    }

    /**
     * Hides the variables that commands such as {@code env} and {@code mpirun -x} set, since they are part of the
     * environment.
     */
    private static String redactAssignments(String text) {
        return text.indexOf('=') < 0 ? text : ASSIGNMENT.matcher(text).replaceFirst("$1=...");
    }

    private Optional<Set<Api>> readRequestedApis() {
        Set<Api> apis = EnumSet.noneOf(Api.class);
        List<String> types = readValues("META_DATA_CAPTURE", "CAPTURE_EVENT_TYPE");
        types.stream().map(EVENT_TYPES::get).filter(Objects::nonNull).forEach(apis::add);
        if (readValue("META_DATA_CAPTURE", "MPI_TRACE_OPTIONS:COLLECT_MPI_TRACE")
                .equals("true")) {
            apis.add(Api.MPI);
        }
        if (parseLongOrZero(readValue("META_DATA_CAPTURE", "RATE_HZ")) > 0) {
            apis.add(Api.CPU);
        }
        return types.isEmpty() && apis.isEmpty() ? Optional.empty() : Optional.of(apis);
    }

    private Map<ThreadInfo.Key, ThreadInfo> readThreads() {
        Map<ThreadInfo.Key, ThreadInfo> threads = new HashMap<>();
        schema.selectRows("ThreadNames", "globalTid nameId priority", row ->
                        new long[] {row.getLong(0), row.getLong(1), row.getLong(2)})
                .forEach(row -> threads.put(
                        new ThreadInfo.Key(GlobalId.getPid(row[0]), GlobalId.getThreadId(row[0])),
                        new ThreadInfo(Objects.requireNonNullElse(strings.findString(row[1]), ""), (int) row[2])));
        return threads;
    }

    private RankMapping readRanks(Map<ThreadInfo.Key, ThreadInfo> threads) {
        Map<Long, Integer> byPid = new TreeMap<>();
        schema.selectRows(
                        "MPI_RANKS", "globalTid rank", row -> Map.entry(GlobalId.getPid(row.getLong(0)), row.getInt(1)))
                .forEach(rank -> byPid.put(rank.getKey(), rank.getValue()));
        boolean fromRankTable = !byPid.isEmpty();
        if (!fromRankTable) {
            threads.forEach((thread, info) -> {
                Matcher name = RANK_NAME.matcher(info.name());
                if (name.matches()) {
                    byPid.put(thread.pid(), Integer.parseInt(name.group(1)));
                }
            });
        }
        return new RankMapping(byPid, OptionalInt.empty(), fromRankTable);
    }

    /** A process can still have the name of the profiler's launcher. Its main thread or the command then has the real one. */
    private Map<Long, String> readPrograms(Set<Long> traced, Map<ThreadInfo.Key, ThreadInfo> threads, Session session) {
        Map<Long, String> programs = new HashMap<>();
        schema
                .selectRows(
                        "PROCESSES",
                        "globalPid name",
                        row -> Map.entry(GlobalId.getPid(row.getLong(0)), row.getText(1)))
                .stream()
                .filter(process ->
                        traced.contains(process.getKey()) && !process.getValue().isEmpty())
                .forEach(process -> Stream.of(
                                process.getValue(),
                                threads.getOrDefault(
                                                new ThreadInfo.Key(process.getKey(), process.getKey()),
                                                ThreadInfo.UNKNOWN)
                                        .name(),
                                session.program())
                        .map(name -> CuptiMappings.getBaseName(stripArguments(name)))
                        .filter(name -> !name.isEmpty()
                                && !LAUNCHER_NAMES.contains(name)
                                && !RANK_NAME.matcher(name).matches())
                        .findFirst()
                        .ifPresent(name -> programs.put(process.getKey(), name)));
        return programs;
    }

    /** {@code --ts-normalize} does not shift this table, so {@code shiftNs} moves it into the time base of the events. */
    private List<Communicator> readCommunicators(long shiftNs) {
        return schema.selectRows(
                "MPI_COMMUNICATORS",
                "rank timestamp commHandle parentHandle localRank size groupRoot groupRootUid commUid members",
                row -> new Communicator(
                        (int) getOrAbsent(row, 0),
                        row.getLong(1) + (row.getLong(1) < shiftNs / 2 ? shiftNs : 0),
                        getOrAbsent(row, 2),
                        getOrAbsent(row, 3),
                        (int) getOrAbsent(row, 4),
                        (int) getOrAbsent(row, 5),
                        getOrAbsent(row, 6),
                        getOrAbsent(row, 7),
                        getOrAbsent(row, 8),
                        row.getText(9)));
    }

    private static long getOrAbsent(RowCursor row, int column) throws SQLException {
        return row.getText(column).isEmpty() ? EventColumn.ABSENT : row.getLong(column);
    }

    /** Older exports omit the dots, and write 0 for no driver. */
    private String readDriverVersion() {
        return readSystemValue("NvDriverVersion")
                .replaceFirst("^0$", "")
                .replaceFirst("^(\\d{3})(\\d{2,3})(\\d{2})$", "$1.$2.$3")
                .replaceFirst("^(\\d{3})(\\d{2,3})$", "$1.$2");
    }

    /** CUDA encodes version 12.6 as 12060. */
    private String readCudaVersion() {
        return readSystemValue("CudaDriverVersion").replaceFirst("^(\\d+)0(\\d)\\d$", "$1.$2");
    }

    private String readSystemValue(String name) {
        return readValue("TARGET_INFO_SYSTEM_ENV", name);
    }

    private String readValue(String table, String name) {
        return readValues(table, name).stream().findFirst().orElse("");
    }

    private List<String> readValues(String table, String name) {
        return schema.hasTable(table)
                ? database.queryList(
                        "SELECT value FROM " + table + " WHERE name = '" + name + "'", row -> row.getText(0))
                : List.of();
    }

    private static long parseLongOrZero(String text) {
        return text.matches("-?\\d{1,19}") ? new BigDecimal(text).longValue() : 0;
    }
}

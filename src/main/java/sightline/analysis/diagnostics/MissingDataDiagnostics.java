package sightline.analysis.diagnostics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.ProfilerMessage;
import sightline.model.Recording;
import sightline.model.RecordingInfo;
import sightline.model.Run;
import sightline.model.Session;

/** Determines why an API's events are missing or incomplete, from the evidence in the files. */
public final class MissingDataDiagnostics {
    private static final Pattern LOST_EVENTS_PATTERN = Pattern.compile(
            "(?i).*(not all .* collected|events? .*(lost|dropped)|(lost|dropped) .*events?).*", Pattern.DOTALL);
    private static final Set<Api> APIS_EXPECTED_IN_EVERY_FILE = Set.of(Api.OPENACC, Api.CUDA, Api.MPI);

    /**
     * One reason for missing events.
     *
     * @param affectedKinds the event kinds that are incomplete; empty if the API was not recorded at all
     * @param unexpected whether the user most likely expects those events
     */
    public record MissingData(Api api, Set<EventKind> affectedKinds, boolean unexpected, Diagnostic diagnostic) {
        public boolean affectsResultOf(Set<EventKind> requirements) {
            // A result that counts a graph as a whole does not miss the kernels inside it.
            boolean countsGraphs = diagnostic.code() == DiagnosticCode.KERNELS_HIDDEN_IN_GRAPHS
                    && requirements.contains(EventKind.GRAPHS);
            return !countsGraphs && !Collections.disjoint(affectedKinds, requirements);
        }

        public boolean isSchemaGap() {
            return diagnostic.code() == DiagnosticCode.TABLE_NOT_READ
                    || diagnostic.code() == DiagnosticCode.COLUMN_MISSING;
        }

        public String formatMessage() {
            return diagnostic.formatMessage();
        }
    }

    private final Run run;

    private MissingDataDiagnostics(Run run) {
        this.run = run;
    }

    public static List<MissingData> diagnoseRun(Run run) {
        MissingDataDiagnostics gaps = new MissingDataDiagnostics(run);
        return Arrays.stream(Api.values()).flatMap(gaps::diagnoseApi).toList();
    }

    /** Returns the profiler's messages on the session and the working processes. Launchers always cause warnings. */
    public static Stream<ProfilerMessage> getRelevantMessages(Recording recording) {
        RecordingInfo info = recording.info();
        Set<Long> workerPids = new HashSet<>(recording.ranks().byPid().keySet());
        info.devices().keySet().forEach(device -> workerPids.add(device.pid()));
        workerPids.remove(0L);
        return info.session().messages().stream()
                .filter(message -> message.pid() == 0 || workerPids.isEmpty() || workerPids.contains(message.pid()));
    }

    private Stream<ProfilerMessage> findMessages(Api api) {
        return run.recordings().stream()
                .flatMap(MissingDataDiagnostics::getRelevantMessages)
                .filter(message -> api != Api.CPU && message.text().contains(api.getTitle()));
    }

    private Stream<MissingData> diagnoseApi(Api api) {
        List<MissingData> schemaGaps = run.getSchemaGaps().stream()
                .filter(gap -> api.getEventKinds().contains(gap.kind()))
                .map(gap -> new MissingData(api, Set.of(gap.kind()), true, gap.diagnostic()))
                .toList();
        if (run.hasData(api)) {
            return Stream.concat(schemaGaps.stream(), diagnoseIncomplete(api));
        }
        return schemaGaps.isEmpty() ? Stream.of(diagnoseAbsent(api)) : schemaGaps.stream();
    }

    private Stream<MissingData> diagnoseIncomplete(Api api) {
        List<MissingData> gaps = new ArrayList<>();
        findMessages(api)
                .filter(message -> message.isProblem()
                        && LOST_EVENTS_PATTERN.matcher(message.text()).matches())
                .findFirst()
                .ifPresent(message -> gaps.add(new MissingData(
                        api,
                        api.getEventKinds(),
                        true,
                        DiagnosticCode.EVENTS_LOST.create(
                                formatEvents(api), message.text().strip()))));
        List<String> filesWithout = run.recordings().stream()
                .map(Recording::info)
                .filter(info -> !info.hasData(api))
                .map(RecordingInfo::getFileName)
                .toList();
        if (!filesWithout.isEmpty() && APIS_EXPECTED_IN_EVERY_FILE.contains(api)) {
            gaps.add(new MissingData(
                    api,
                    api.getEventKinds(),
                    true,
                    DiagnosticCode.API_MISSING_IN_FILES.create(
                            filesWithout.size(), run.recordings().size(), formatEvents(api), filesWithout.getFirst())));
        }
        if (api == Api.CUDA && run.hasData(EventKind.GRAPHS)) {
            gaps.add(new MissingData(
                    api,
                    Set.of(EventKind.KERNELS, EventKind.COPIES, EventKind.MEMSETS),
                    true,
                    DiagnosticCode.KERNELS_HIDDEN_IN_GRAPHS.create()));
        }
        return gaps.stream();
    }

    private MissingData diagnoseAbsent(Api api) {
        String events = formatEvents(api);
        RecordingInfo info = run.recordings().getFirst().info();
        Session session = info.session();
        BiFunction<Boolean, Diagnostic, MissingData> createGap =
                (unexpected, diagnostic) -> new MissingData(api, Set.of(), unexpected, diagnostic);
        Optional<Boolean> requested = session.requested().map(apis -> apis.contains(api));
        if (session.tool().equals("nvprof")
                || (!info.coverage().fileDiagnostics().isEmpty() && requested.orElse(true))) {
            return createGap.apply(requested.isPresent(), DiagnosticCode.API_NOT_READ.create(events));
        }
        Optional<ProfilerMessage> failure = findMessages(api)
                .filter(message -> message.text().contains("injection initialization failed"))
                .findFirst();
        if (failure.isPresent()) {
            return createGap.apply(
                    true,
                    DiagnosticCode.INJECTION_FAILED.create(
                            events, failure.get().text().strip()));
        }
        if (requested.isEmpty()) {
            return api == Api.OPENACC
                            && session.tool().equals("nsys")
                            && findMessages(api).findAny().isPresent()
                    ? createGap.apply(
                            true, DiagnosticCode.DROPPED_BY_EXPORTER.create(events, formatProfileCommand(api)))
                    : createGap.apply(
                            false,
                            DiagnosticCode.API_REQUEST_UNKNOWN.create(
                                    events, getPossibleCauses(api), formatProfileCommand(api)));
        }
        return requested.get()
                ? createGap.apply(
                        api == Api.OPENACC || (api == Api.CUDA && !run.hasData(Api.MPI)),
                        DiagnosticCode.API_WITHOUT_EVENTS.create(events, getPossibleCauses(api)))
                : createGap.apply(false, DiagnosticCode.API_NOT_REQUESTED.create(events, formatProfileCommand(api)));
    }

    private static String formatEvents(Api api) {
        return api == Api.CPU ? api.getTitle() : api.getTitle() + " events";
    }

    private static String getPossibleCauses(Api api) {
        return switch (api) {
            case OPENACC ->
                "the program ran no directive, its OpenACC runtime was linked statically, or it was built with GCC, which nsys does not support";
            case CUDA -> "the program made no CUDA call while it was recorded, or this nsys is too old for the driver";
            case MPI -> "the program made no MPI call, or nsys's --mpi-impl did not name its MPI (openmpi or mpich)";
            case NVTX -> "the program marks no NVTX ranges";
            case OPENMP -> "the program ran no OpenMP region, or its runtime lacks the OMPT interface, as GCC's does";
            case OS -> "no OS call exceeded the minimum duration for tracing";
            case CPU -> "the system does not allow sampling (see nsys status --environment)";
        };
    }

    /** Returns a command that records {@code missingApi} in addition to the APIs that the run has. */
    private String formatProfileCommand(Api missingApi) {
        if (missingApi == Api.CPU) {
            return "nsys profile --sample=process-tree ...";
        }
        return Stream.of(Api.CUDA, Api.NVTX, Api.OPENACC, Api.MPI, Api.OPENMP, Api.OS)
                .filter(api -> api == missingApi || run.hasData(api) || (api == Api.CUDA && missingApi == Api.OPENACC))
                .map(Api::getTraceOption)
                .collect(Collectors.joining(",", "nsys profile -t ", " ..."));
    }
}

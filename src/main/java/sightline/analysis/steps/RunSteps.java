package sightline.analysis.steps;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.StepRange;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.ProcessId;
import sightline.model.TracedProcess;
import sightline.util.TimeRange;

/**
 * The time steps of the processes of a run, all by one definition.
 *
 * @param byProcess in file order, without the processes that have no steps
 */
public record RunSteps(Map<ProcessId, ProcessSteps> byProcess) {
    public static final RunSteps NONE = new RunSteps(Map.of());

    /** Inferred steps are those of another loop if their count differs from the median by more than this factor. */
    private static final double MAX_COUNT_RATIO = 1.5;

    /**
     * Finds the steps of a run.
     *
     * @param name as {@link StepOptions#name}
     * @param finder returns the result of {@link StepFinder#findSteps} for each process and a name
     */
    public static RunSteps findSteps(String name, Function<String, Map<ProcessId, ProcessSteps>> finder) {
        Map<ProcessId, ProcessSteps> found = new LinkedHashMap<>(finder.apply(name));
        Optional<String> commonName = found.values().stream()
                .filter(steps -> !steps.isInferred())
                .collect(Collectors.groupingBy(ProcessSteps::name, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
        if (commonName
                .filter(common ->
                        found.values().stream().anyMatch(steps -> !steps.name().equals(common)))
                .isPresent()) {
            return findSteps(commonName.orElseThrow(), finder);
        }
        found.values().removeIf(ProcessSteps::isEmpty);
        int[] counts =
                found.values().stream().mapToInt(ProcessSteps::size).sorted().toArray();
        found.values()
                .removeIf(steps -> steps.isInferred()
                        && Math.abs(Math.log((double) steps.size() / counts[counts.length / 2]))
                                > Math.log(MAX_COUNT_RATIO));
        return new RunSteps(found);
    }

    public ProcessSteps getSteps(TracedProcess process) {
        return byProcess.getOrDefault(ProcessId.fromProcess(process), ProcessSteps.NONE);
    }

    /** Returns the steps of the first of {@code processes} in {@code scope} that has any. They stand for the run on the timeline. */
    public ProcessSteps findFirstSteps(List<TracedProcess> processes, Scope scope) {
        return processes.stream()
                .filter(scope::includesProcess)
                .map(this::getSteps)
                .filter(steps -> !steps.isEmpty())
                .findFirst()
                .orElse(ProcessSteps.NONE);
    }

    public boolean isEmpty() {
        return byProcess.isEmpty();
    }

    /** Returns the name of the steps' NVTX ranges, or empty if there are no steps or they are inferred. */
    public Optional<String> findName() {
        return byProcess.values().stream().findFirst().map(ProcessSteps::name).filter(name -> !name.isEmpty());
    }

    /** Returns the largest number of steps of any process. */
    public int getStepCount() {
        return byProcess.values().stream().mapToInt(ProcessSteps::size).max().orElse(0);
    }

    /** Returns the span of the steps after the first, in all processes. */
    public Optional<TimeRange> findTimeLoop() {
        return resolveRange(new StepRange(2, Integer.MAX_VALUE)).spans().values().stream()
                .reduce(TimeRange::spanWith);
    }

    /** Returns {@code range} with its times. They are empty if the run has none of those steps. */
    public StepRange resolveRange(StepRange range) {
        Map<ProcessId, TimeRange> spans = new HashMap<>();
        byProcess.forEach((process, steps) -> steps.findSpan(range).ifPresent(span -> spans.put(process, span)));
        return new StepRange(range.first(), range.last(), spans);
    }

    /** Returns what the steps are, or that there are none. */
    public List<Diagnostic> getDiagnostics() {
        Diagnostic definition = findName()
                .map(DiagnosticCode.STEPS_FROM_RANGES::create)
                .orElse((isEmpty() ? DiagnosticCode.NO_STEPS : DiagnosticCode.STEPS_INFERRED).create());
        return byProcess.values().stream().anyMatch(ProcessSteps::hasUnclosedSteps)
                ? List.of(definition, DiagnosticCode.STEPS_UNCLOSED.create())
                : List.of(definition);
    }
}

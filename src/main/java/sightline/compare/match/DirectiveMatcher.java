package sightline.compare.match;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.model.OpenAccSite;

/** Matches the source lines and launch sites of two runs that belong to the same directive. */
final class DirectiveMatcher {
    /** Exceeds any similarity, so that an alignment always includes an exact match. */
    private static final double EXACT_MATCH_SCORE = 100;

    private final Map<SourceLine, SourceLine> lines = new HashMap<>();
    private final Map<OpenAccSite, OpenAccSite> launches = new HashMap<>();
    private final Map<SourceLine.Routine, SourceLine.Routine> routines = new HashMap<>();
    private final double iterationRatio;

    private record RoutineBody(SourceLine.Routine routine, List<Directive> directives) {
        /** Returns a key that identifies the function after a rename, or null. */
        @Nullable
        Object getFingerprint() {
            List<DirectiveFeatures.Signature> all = directives.stream()
                    .map(directive -> directive.computeFeatures().signature())
                    .toList();
            return all.stream().anyMatch(DirectiveFeatures.Signature::isDistinctive)
                    ? List.of(routine.file(), all)
                    : null;
        }
    }

    DirectiveMatcher(Map<OpenAccSite, SiteStats> before, Map<OpenAccSite, SiteStats> after) {
        List<RoutineBody> beforeValue = groupBodies(before);
        List<RoutineBody> afterValue = groupBodies(after);
        iterationRatio = computeIterationRatio(countRepetitions(beforeValue), countRepetitions(afterValue));
        new UniqueKeyMatcher<>(beforeValue, afterValue)
                .matchByKey(RoutineBody::routine)
                .matchByKey(body -> body.routine().function())
                .matchByKey(RoutineBody::getFingerprint)
                .getMatches()
                .forEach((a, b) -> {
                    routines.put(a.routine(), b.routine());
                    alignDirectives(a.directives(), 0, b.directives(), 0).forEach(this::addMatch);
                });
    }

    Map<SourceLine, SourceLine> getLineMatches() {
        return lines;
    }

    Map<OpenAccSite, OpenAccSite> getLaunchMatches() {
        return launches;
    }

    Map<SourceLine.Routine, SourceLine.Routine> getRoutineMatches() {
        return routines;
    }

    private static List<RoutineBody> groupBodies(Map<OpenAccSite, SiteStats> sites) {
        return Directive.groupByRoutine(sites).entrySet().stream()
                .map(entry -> new RoutineBody(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** Most repeated directives run once per step, so the most common call count represents the length of the run. */
    private static double computeIterationRatio(Map<Long, Long> before, Map<Long, Long> after) {
        long beforeValue = findMostCommonCount(before);
        long afterValue = findMostCommonCount(after);
        return beforeValue == 0 || afterValue == 0 || after.containsKey(beforeValue)
                ? 1
                : (double) afterValue / beforeValue;
    }

    /** Returns 0 unless at least two directives have the same count. */
    private static long findMostCommonCount(Map<Long, Long> counts) {
        return counts.entrySet().stream()
                .filter(count -> count.getValue() > 1)
                .max(Map.Entry.<Long, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0L);
    }

    /** Returns the number of directives for each call count above 1. */
    private static Map<Long, Long> countRepetitions(List<RoutineBody> bodies) {
        return bodies.stream()
                .flatMap(body -> body.directives().stream())
                .map(directive -> directive.computeFeatures().signature().callCount())
                .filter(calls -> calls > 1)
                .collect(Collectors.groupingBy(calls -> calls, Collectors.counting()));
    }

    private void addMatch(Directive before, Directive after) {
        Map<Directive, Directive> parts = alignDirectives(
                before.getInnerDirectives(),
                before.getLine().number(),
                after.getInnerDirectives(),
                after.getLine().number());
        parts.put(before, after);
        parts.forEach((a, b) -> {
            lines.put(a.getLine(), b.getLine());
            matchLaunches(a.getOwnLaunches(), b.getOwnLaunches());
        });
        List<OpenAccSite> unmatchedBefore = new ArrayList<>(before.getAllLaunches());
        List<OpenAccSite> unmatchedAfter = new ArrayList<>(after.getAllLaunches());
        unmatchedAfter.removeAll(unmatchedBefore.stream().map(launches::get).toList());
        unmatchedBefore.removeIf(launches::containsKey);
        matchLaunches(unmatchedBefore, unmatchedAfter);
    }

    private void matchLaunches(List<OpenAccSite> before, List<OpenAccSite> after) {
        launches.putAll(new UniqueKeyMatcher<>(before, after)
                .matchByKey(site -> site.detail().replace(Integer.toString(site.line()), ""))
                .matchByKey(site -> site.detail().contains("__red"))
                .getMatches());
    }

    /** Lines are relative to the origins: those of a matched directive for its inner lines, and otherwise 0. */
    private Map<Directive, Directive> alignDirectives(
            List<Directive> before, int beforeOrigin, List<Directive> after, int afterOrigin) {
        List<DirectiveFeatures> a =
                before.stream().map(Directive::computeFeatures).toList();
        List<DirectiveFeatures> b =
                after.stream().map(Directive::computeFeatures).toList();
        int[] beforeLines = getLineNumbers(before, beforeOrigin);
        int[] afterLines = getLineNumbers(after, afterOrigin);
        boolean sameLayout = Arrays.equals(beforeLines, afterLines);
        Map<Integer, Integer> exactMatches = new UniqueKeyMatcher<>(createIndexList(a), createIndexList(b))
                .matchByKey(
                        index -> getDistinctiveSignature(a.get(index)), index -> getDistinctiveSignature(b.get(index)))
                .getMatches();
        Set<Integer> used = new HashSet<>(exactMatches.values());
        Map<Integer, Integer> pairs = LineAligner.alignLines(beforeLines, afterLines, (i, j) -> {
            if (exactMatches.containsKey(i) || used.contains(j)) {
                return exactMatches.getOrDefault(i, -1) == j ? EXACT_MATCH_SCORE : 0;
            }
            return a.get(i).computeSimilarity(b.get(j), iterationRatio, beforeOrigin > 0 || (sameLayout && i == j));
        });
        pairs.putAll(exactMatches);
        Map<Directive, Directive> matched = new LinkedHashMap<>();
        pairs.forEach((i, j) -> matched.put(before.get(i), after.get(j)));
        return matched;
    }

    private static DirectiveFeatures.@Nullable Signature getDistinctiveSignature(DirectiveFeatures features) {
        return features.signature().isDistinctive() ? features.signature() : null;
    }

    private static int[] getLineNumbers(List<Directive> directives, int origin) {
        return directives.stream()
                .mapToInt(directive -> directive.getLine().number() - origin)
                .toArray();
    }

    private static List<Integer> createIndexList(List<?> items) {
        return IntStream.range(0, items.size()).boxed().toList();
    }
}

package sightline.model;

/** A profiler message about a process, or about the session if {@code pid} is 0. */
public record ProfilerMessage(long pid, boolean isProblem, String text) {}

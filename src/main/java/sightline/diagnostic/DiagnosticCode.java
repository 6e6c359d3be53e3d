package sightline.diagnostic;

import java.util.List;

/** Every kind of {@link Diagnostic}, with its message as a {@link java.text.MessageFormat} pattern. Baselines store the names and parameters of those about a run, so these must stay readable. */
public enum DiagnosticCode {
    /** Text that is composed elsewhere, such as the headline of a verdict. */
    TEXT("{0}"),
    ROWS_OMITTED("... and {0} more {0,choice,1#row|1<rows}."),

    NO_ROWS_MATCH("No row matches the filter."),

    // The cache.
    CACHE_USAGE("{0} holds {1} of at most {2}."),
    CACHE_CLEARED("Deleted {0} {0,choice,0#indexes|1#index|1<indexes} with {1}."),

    // Input files.
    SESSION_START_UNKNOWN(
            "These exports have no session start time, so each is shown from its own zero: times between ranks cannot be compared. Export them again with a newer nsys."),
    RANK_NAMES_CLASH(
            "Several processes have the same MPI rank, so they are numbered by file name and process id: the numbers may not be the ranks."),
    RANKS_UNNAMED(
            "These files name no MPI ranks, so they are numbered by file name and process id: the numbers may not be the ranks."),
    SINGLETON_MPI_WORLDS(
            "Every process is rank 0 of a job of size 1. Most likely the mpirun or srun that started them belongs to another MPI library than the program, so they ran as independent copies."),
    EXPORT_UNVERIFIED(
            "{0} cannot be verified as the complete export of {1}, and there is no nsys to export it again: it may be from another run."),
    EXPORT_FILTERED("{0} was exported with a filter on tables or times, so totals can be too low."),
    ARCHIVE_SKIPPED("{0} was not read. If it is part of this run, unpack it: {1}"),
    SCHEMA_NEWER(
            "The export has schema version {0}, which is newer than any that this release knows ({1}): events may be missing or misread."),
    TABLE_NOT_READ("The table {0} has rows that Sightline does not read, so {1} may be missing."),
    COLUMN_MISSING("The table {0} has no column {1}, so the values that depend on it are unknown."),
    OTHER_TABLES_NOT_READ("These tables have events that Sightline does not read: {0}."),

    // Invalid or corrected records. The parameters are the record count and the event kind.
    TIMESTAMP_INVALID("Skipped {0} of the {1}: a timestamp is missing, zero or far outside the recording."),
    END_BEFORE_START("Skipped {0} of the {1}: end < start."),
    UNFINISHED("Unfinished when the recording stopped: {0} of the {1}. They count until the end of the recording."),
    GPU_CLOCK_OFFSET(
            "The GPU clock is {2} off the host clock. Shifted {0} of the {1}, so that the shortest launch delay is 0: durations are exact, and start times are early by that delay."),
    START_BEFORE_SESSION("Kept {0} of the {1} with start <= session start."),
    VALUE_MISSING("Kept {0} of the {1} with a missing value, which is treated as unknown."),
    NAME_MISSING("Kept {0} of the {1} with a name that is not in the file, shown as (unknown)."),
    INVALID_UTF8("Kept {0} of the {1} with a name that is not valid UTF-8, shown with a replacement character."),
    PARTIAL_OVERLAP(
            "Kept {0} of the {1} that start inside another and end after it. The overlap counts for the later one."),
    LAUNCH_MISSING("Kept {0} of the {1} with no correlated CUDA call. They belong to no directive or range."),
    START_BEFORE_LAUNCH("Kept {0} of the {1} with start < start of the launch call."),
    NO_INVALID_RECORDS("None of the events that were read is invalid."),

    // Missing events.
    RANKS_MISSING("The results cover {0} of {1} ranks ({2}): the others are not in these files."),
    API_NOT_REQUESTED("There are no {0}: they were not requested. Record with: {1}"),
    API_WITHOUT_EVENTS("There are no {0}, though they were requested: {1}."),
    API_REQUEST_UNKNOWN(
            "There are no {0}, and this export does not say what was requested. Either {1}, or they were not requested: {2}"),
    API_NOT_READ("No {0} were read: the file may have them in a form that Sightline does not read."),
    INJECTION_FAILED(
            "There are no {0}: the profiler could not attach to the runtime (\"{1}\"). Record with a newer nsys; 2020.3 fails like this on OpenACC with any recent compiler."),
    DROPPED_BY_EXPORTER(
            "There are no {0}, though the profiler attached to an OpenACC runtime. This export is from nsys 2021.3 or older, and the 2021.2 exporter drops those events: export the report again with a newer nsys. If they are still missing, they were not requested: {1}"),
    EVENTS_LOST(
            "Some {0} may be lost, so totals can be too low. The profiler says: \"{1}\" That happens when the program is killed, or the recording stops, before its buffers are written."),
    API_MISSING_IN_FILES("{0} {0,choice,1#file|1<files} of {1} {0,choice,1#has|1<have} no {2}, such as {3}."),
    KERNELS_HIDDEN_IN_GRAPHS(
            "CUDA graphs were traced as wholes, so the kernels and copies inside them are in no summary. To see them, record with: nsys profile --cuda-graph-trace=node ..."),
    RUN_EMPTY("The run has no events."),
    NO_EVENTS_IN_RUN("The run has no events of this kind."),
    NO_EVENTS_IN_SCOPE("The selected part of the run has no events of this kind."),

    // Clock synchronization.
    CLOCKS_ALIGNED(
            "The clocks of {0} hosts were aligned by session start, then by the ends of {1} {1,choice,0#collectives|1#collective|1<collectives} and the order of {2} {2,choice,0#messages|1#message|1<messages}: the largest correction is {3}."),
    CLOCK_UNCERTAINTY("The remaining uncertainty between host clocks is {0}."),
    CLOCKS_UNVERIFIED(
            "The clock of {0} {0,choice,1#host|1<hosts} could not be checked against matched MPI calls: times between hosts depend on the session start times, and can be off by tens of ms."),
    CLOCK_DRIFT(
            "The host clocks drift apart by at least {0} during the run, so some messages still seem to arrive before they were sent."),

    // MPI matching. The parameter lists the operation counts.
    MPI_MATCHED("Matched: {0}."),
    MPI_MATCHED_AMONG_RECORDED(
            "Matched among the recorded ranks only, so a missing rank may have entered later still: {0}."),
    MPI_NO_DETAILS("Not matched, recorded without peer, size or communicator: {0}."),
    MPI_UNKNOWN_COMMUNICATOR("Not matched, on a communicator that the trace does not describe: {0}."),
    MPI_PEER_NOT_RECORDED("Not matched, with the other end on a rank that was not recorded: {0}."),
    MPI_NO_PARTNER("Not matched, with no counterpart in the trace: {0}."),
    MPI_AMBIGUOUS_WILDCARD("Not matched, since the trace does not say which message a wildcard receive took: {0}."),
    MPI_SEQUENCE_MISMATCH("Not matched, since a rank's recording starts late or lacks a call: {0}."),
    MPI_CANCELED("Completed with no message, and treated as canceled: {0}."),
    MPI_UNFINISHED("Not matched, unfinished when the recording stopped: {0}."),

    // Reports.
    MPI_SIZES_MISSING("Sends and receives with no recorded size add no bytes: {0}."),
    MPI_SIZES_NOT_RECORDED("No MPI call here has a size: older versions of nsys record none."),
    MPI_NO_MESSAGES("No point-to-point message with a known peer is in scope. Collectives are in mpi_msg_size_sum."),
    MPI_NO_WAITS("No matched call in scope waited for another rank."),
    MPI_WAITS_UNKNOWN("No call in scope was matched, so the waits are unknown."),
    MPI_RANK_WAITS_UNKNOWN("The wait time is unknown where unmatched calls could hide most of it. Ranks: {0}."),
    MPI_TOP_DELAY("Rank {0} causes the most waiting: {1} of {2}."),
    MPI_PEER_UNKNOWN("An empty rank is a member of a communicator whose rank in MPI_COMM_WORLD is not in these files."),
    MPI_BUFFER_SIZE_ONLY(
            "Received bytes are empty where the trace has only the buffer size of a non-blocking receive."),
    MPI_INIT_OR_FINALIZE_MISSING(
            "Where MPI_Init or MPI_Finalize is missing, the first or last event is used instead. Ranks: {0}."),
    RANKS_WITHOUT_MPI("Ranks with no recorded MPI call have no row: {0}."),
    PROCESSES_WITHOUT_MPI("The metrics of ranks exclude {0} with GPU work and no recorded MPI call."),
    NON_RANK_PROCESSES("Processes that are no MPI rank, such as the launcher, are excluded."),
    LOAD_BALANCE_UNKNOWN(
            "Load balance and parallel efficiency are unknown where only one rank or GPU of the job is in scope."),
    LOAD_BALANCE_BLIND_SPOT(
            "The job creates communicators. If it calls neighborhood collectives on them, which nsys does not record, their waits count as work and the load balance is too high."),
    STARTUP_MASKS_METRICS(
            "Startup masks these metrics. From the first GPU work to the last, {0}: see --skip-startup or --nvtx."),
    GPU_SHARED("A GPU that several processes share counts once: it is idle when none of them has work on it."),
    GPU_WORK_OF_SELECTED_RANKS(
            "Only the work of the selected ranks counts: others may have used the same GPU meanwhile."),
    DIRECTIVES_INFERRED(
            "These rows are inferred from the names of kernels, since the run has no OpenACC events: files, host time and each directive's copies are unknown. For OpenACC, record with -t openacc to get them."),
    MIGRATION_ADDRESSES_MISSING("Migrations whose address the export does not give are only in um_total_sum."),

    // Inside the GPU.
    OCCUPANCY_UNKNOWN(
            "The occupancy is empty where the trace lacks the launch configuration or the limits of the GPU, or the compute capability is below 6.0."),
    SPILLS_INFERRED(
            "Spills are inferred from the local memory that a launch reserves for each thread, which also holds local arrays. An empty cell does not prove that there are none."),
    NO_GPU_METRICS("The run has no GPU metrics. Record with --gpu-metrics-devices=cuda-visible to get them."),
    METRICS_COVER_WHOLE_GPU(
            "A sample covers the whole GPU, with any concurrent kernels. Only samples whose whole interval is inside a kernel or range count, so a shorter kernel has no value."),
    PAGE_FAULTS_MISSING(
            "An empty column of faults has none on record. nsys records them only with --cuda-um-cpu-page-faults=true and --cuda-um-gpu-page-faults=true."),
    REPEATS_UNKNOWN(
            "The export has no addresses of migrations, so it is unknown whether the same pages move repeatedly."),
    ONE_TIME_COST(
            "{0} includes a one-time cost of {1}, mostly in {2}: {3}% of the time in directives. A longer run does not pay it again."),

    // Steps and call trees.
    STEPS_FROM_RANGES("The steps are the NVTX ranges '{0}'."),
    STEPS_INFERRED(
            "The steps are inferred from the repeating sequence of launches, directives and MPI calls. An NVTX range around each step gives exact boundaries."),
    NO_STEPS(
            "The run has no steps: no NVTX range and no sequence of launches, directives or MPI calls repeats over most of its work."),
    STEPS_UNCLOSED("A step never ends: an nvtxRangePop is missing, so the steps after it are part of it."),
    SLOW_STEPS("The slow steps, {0} of {1}, hold {2}% of the time of all steps."),
    HOST_RUNS_AHEAD(
            "Most GPU work runs after the step that launched it has ended, so a step's duration is the time to launch its work, and not to run it."),
    IDLE_WORKERS_OMITTED("Idle OpenMP workers have {0} more {0,choice,1#sample|1<samples}, which the tree omits."),

    // The critical path and communication.
    PATH_UNRECORDED(
            "For {0} of the critical path ({1}%), the trace lacks what it may have waited for: an unmatched MPI or NCCL call, a CUDA event, another thread, or the time outside the traced events. That time stays where it is."),
    OVERLAP_UNKNOWN("The run has no CUDA events, so what its kernels hide is unknown."),
    PATH_RANKS("The path runs through {0}."),
    SERVER_RANKS_OMITTED(
            "Ranks that have no GPU work and mostly wait in MPI are servers, and do not count: {0} in this run."),

    // Findings.
    SAVING_IS_UPPER_BOUND(
            "Each time is the maximum saving: an upper bound, on the rank or GPU that it costs most.{0,choice,1#|1< Findings can overlap, so their times do not add up.}"),
    NO_FINDINGS("No rule found anything that costs a notable share of the time."),
    KERNEL_BOUND(
            "Kernels run for {0}% of the working time, and no rule found a fault in their launches. To gain more, profile the longest with Nsight Compute (ncu); the report kernel_occupancy_sum lists them."),
    NOTHING_TO_EXPLAIN("There is nothing to analyze: the run has neither GPU work nor MPI calls."),

    // Comparison.
    ONLY_BEFORE("Before: {0}"),
    ONLY_AFTER("After: {0}"),
    SETUP_DIFFERS("The {0} differ: {1} before, {2} after."),
    ARGUMENTS_DIFFER("The program arguments differ."),
    API_IN_ONE_RUN("Only the run {0} recorded {1}: what the other lacks of it is neither a gain nor a loss."),
    GRAPHS_IN_ONE_RUN("The run {0} traced CUDA graphs as a whole: the kernels inside them ran, but have no rows."),
    PROCESS_COUNTS_DIFFER(
            "The numbers of working processes differ: {0} before, {1} after. Each side's metrics are the mean of its own."),
    SUMS_OVER_DIFFERENT_COUNTS("These are sums over {0} and over {1} processes."),
    STEP_COUNTS_DIFFER("The runs have {0} and {1} ranges '{2}', so their totals do not compare: add --steps."),
    LAUNCH_COUNTS_DIFFER(
            "The run {0} launches the same kernels {1}× as often: the runs may not have done the same work."),
    TIME_RANGE_IN_ONE_RUN("Only one run is limited to a time range: select one in the other too."),
    GPU_WORK_AFTER_RANGE(
            "Much of the GPU work of '{0}' runs after the range has ended, so the range's duration says little: compare a range that waits for its work."),
    BASELINE_OMITS_ROWS(
            "The baseline has only the largest rows of this table, so small rows that one side lacks are left out."),
    BASELINE_HAS_MORE_APIS(
            "The baseline splits host time by an API that the other run did not record, so the critical paths are not compared."),
    NO_SPEEDUP("{0} has no speed-up. {1}"),
    NO_SPEEDUP_WHILE_QUEUED(
            "{0} has no speed-up. For {1}, most of its time, its work was queued and did not start: another program most likely used the GPU."),
    SPEEDUP_PER_STEP(
            "The speed-up of {0} is that of the mean step, since the elapsed times may cover different steps."),
    ABOUT_RUN("{0}: {1}"),
    SUMS_OVER_RANKS("These are sums over all ranks, which stay equal under perfect strong scaling."),
    NOT_RECORDED_IN_RUN("It has no record of these events, so its cells are unknown."),
    ALL_ROWS_SCALE("No kernel, copy, directive or call takes notably longer than with perfect scaling."),
    NO_LARGE_CHANGES("Nothing on the critical path changed by more than its statistical variation.");

    private final String template;

    DiagnosticCode(String template) {
        this.template = template;
    }

    public Diagnostic create(Object... parameters) {
        return new Diagnostic(this, List.of(parameters));
    }

    String getTemplate() {
        return template;
    }
}

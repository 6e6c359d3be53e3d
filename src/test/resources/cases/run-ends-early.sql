-- The run dies after 2 of 40 steps.
-- base: heat-naive-rank?.sqlite
-- expected: diff heat-tuned against it is not comparable (status 2)
create temp table cut as select start t from NVTX_EVENTS where text = 'step' order by start limit 1 offset 2;
delete from CUPTI_ACTIVITY_KIND_KERNEL where end > (select t from cut); delete from CUPTI_ACTIVITY_KIND_MEMCPY where end > (select t from cut);
delete from CUPTI_ACTIVITY_KIND_RUNTIME where end > (select t from cut); delete from CUPTI_ACTIVITY_KIND_SYNCHRONIZATION where end > (select t from cut);
delete from CUPTI_ACTIVITY_KIND_OPENACC_DATA where end > (select t from cut); delete from CUPTI_ACTIVITY_KIND_OPENACC_OTHER where end > (select t from cut);
delete from CUPTI_ACTIVITY_KIND_OPENACC_LAUNCH where end > (select t from cut); delete from PROFILER_OVERHEAD where end > (select t from cut);
delete from MPI_P2P_EVENTS where end > (select t from cut);
delete from MPI_COLLECTIVES_EVENTS where end > (select t from cut); delete from MPI_OTHER_EVENTS where end > (select t from cut);
delete from NVTX_EVENTS where start >= (select t from cut); update NVTX_EVENTS set end = null where end > (select t from cut);
update ANALYSIS_DETAILS set duration = (select t + 1000000 from cut), stopTime = startTime + (select t + 1000000 from cut);

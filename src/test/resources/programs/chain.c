// Three ranks pass a token along a chain of sleeps. The sleeps named "idle" overlap the chain, and delay nothing.
#include <mpi.h>
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

static void sleep_in_range(const char *range, int milliseconds) {
  nvtxRangePushA(range);
  usleep(1000 * milliseconds);
  nvtxRangePop();
}

int main(int argc, char **argv) {
  int rank, token = 0;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    sleep_in_range("first", 400);
    MPI_Send(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    sleep_in_range("idle", 250);
  } else if (rank == 1) {
    sleep_in_range("idle", 100);
    MPI_Recv(&token, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sleep_in_range("second", 300);
    MPI_Send(&token, 1, MPI_INT, 2, 0, MPI_COMM_WORLD);
  } else {
    MPI_Irecv(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    sleep_in_range("idle", 350);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    sleep_in_range("third", 200);
  }
  MPI_Allreduce(MPI_IN_PLACE, &token, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  sleep_in_range(rank == 1 ? "fourth" : "idle", rank == 1 ? 350 : 50);
  MPI_Finalize();
}

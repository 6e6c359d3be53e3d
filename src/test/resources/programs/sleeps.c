// Three ranks that are late on purpose, each case in an NVTX range of its own. A rank's sleeps only make the waits long:
// it notes when it enters each call, and prints "range rank ns", so that the true waits are known on a loaded machine too.
#include <mpi.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static int rank;
static double buffer[1 << 17];

static void begin(const char *range, int sleep0, int sleep1, int sleep2) {
  MPI_Barrier(MPI_COMM_WORLD);
  nvtxRangePushA(range);
  usleep(1000 * (rank == 0 ? sleep0 : rank == 1 ? sleep1 : sleep2));
}

static long entered;

static void enter(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  entered = now.tv_sec * 1000000000L + now.tv_nsec;
}

static void end(const char *range) {
  nvtxRangePop();
  printf("%s %d %ld\n", range, rank, entered);
}

int main(int argc, char **argv) {
  MPI_Comm world = MPI_COMM_WORLD, reversed, grid;
  MPI_Request requests[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(world, &rank);
  MPI_Comm_split(world, rank == 1, -rank, &reversed);
  MPI_Cart_create(world, 1, (int[]){3}, (int[]){0}, 0, &grid);

  begin("sender", 300, 0, 0);
  enter();
  if (rank == 0) MPI_Send(buffer, 1, MPI_DOUBLE, 1, 0, world);
  if (rank == 1) MPI_Recv(buffer, 1, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, world, MPI_STATUS_IGNORE);
  end("sender");

  begin("receiver", 0, 0, 400);
  enter();
  if (rank == 1) MPI_Send(buffer, 1 << 17, MPI_DOUBLE, 2, 1, world);
  if (rank == 2) MPI_Recv(buffer, 1 << 17, MPI_DOUBLE, 1, 1, world, MPI_STATUS_IGNORE);
  end("receiver");

  begin("waitall", 0, 200, 600);
  if (rank == 0) MPI_Irecv(buffer, 1, MPI_DOUBLE, 1, 2, world, requests);
  if (rank == 0) MPI_Irecv(buffer + 1, 1, MPI_DOUBLE, 2, 2, world, requests + 1);
  enter();
  if (rank == 0) MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  else MPI_Send(buffer, 1, MPI_DOUBLE, 0, 2, world);
  end("waitall");

  begin("allreduce", 0, 500, 100);
  enter();
  MPI_Allreduce(MPI_IN_PLACE, buffer, 1, MPI_DOUBLE, MPI_SUM, world);
  end("allreduce");

  begin("split", 0, 0, 300);
  enter();
  if (rank == 2) MPI_Send(buffer, 1, MPI_DOUBLE, 1, 3, reversed);
  if (rank == 0) MPI_Recv(buffer, 1, MPI_DOUBLE, 0, 3, reversed, MPI_STATUS_IGNORE);
  end("split");

  begin("exchange", 300, 0, 0);
  enter();
  if (rank < 2) MPI_Sendrecv(buffer, 1, MPI_DOUBLE, 1 - rank, 4, buffer + 1, 1, MPI_DOUBLE, 1 - rank, 4, grid, MPI_STATUS_IGNORE);
  end("exchange");

  if (rank == 1) MPI_Send_init(buffer, 1, MPI_DOUBLE, 2, 5, world, requests);
  if (rank == 2) MPI_Recv_init(buffer, 1, MPI_DOUBLE, 1, 5, world, requests);
  begin("persistent", 0, 300, 0);
  if (rank == 2) MPI_Start(requests);
  enter();
  if (rank == 1) MPI_Start(requests);
  if (rank > 0) MPI_Wait(requests, MPI_STATUS_IGNORE);
  end("persistent");

  MPI_Finalize();
}

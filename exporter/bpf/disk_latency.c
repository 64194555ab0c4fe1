// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
// The kernel lets only GPL-compatible programs read its structures.
//
// Counts each completed read and write of the watched disks by the time since it was queued.
// It needs no headers: the loader fits the few fields below to the running kernel.

typedef unsigned int u32;
typedef unsigned long long u64;

#define SECTION(name) __attribute__((section(name), used))
#define RELOCATED __attribute__((preserve_access_index))
#define FIELD_EXISTS(field) __builtin_preserve_field_info(field, 2)

// These three agree with src/host/latency/probe.rs.
#define BOUNDS 43
#define NAME_LENGTH 32
struct histogram {
  u64 buckets[BOUNDS + 1];
  u64 sum_ns;
};

struct gendisk {
  char disk_name[NAME_LENGTH];
} RELOCATED;

struct request_queue {
  struct gendisk *disk;
} RELOCATED;

struct request {
  struct request_queue *q;
  struct gendisk *rq_disk; // Before Linux 5.17.
  u32 cmd_flags;
  u32 __data_len;
  u64 start_time_ns;
} RELOCATED;

enum { OPERATION_MASK = 0xff, READ = 0, WRITE = 1 };
enum { MAP_TYPE_HASH = 1, MAX_DISKS = 256 };

struct name {
  char text[NAME_LENGTH];
};

struct disk {
  struct histogram by_operation[2];
};

// The exporter adds an entry for each disk that it watches.
struct {
  int (*type)[MAP_TYPE_HASH];
  int (*max_entries)[MAX_DISKS];
  struct name *key;
  struct disk *value;
} disks SECTION(".maps");

// Ascending; set by the exporter.
const volatile u64 bounds_ns[BOUNDS] = {};

static void *(*const map_lookup_elem)(void *map, const void *key) = (void *)1;
static u64 (*const ktime_get_ns)(void) = (void *)5;
static long (*const probe_read_kernel_str)(void *to, u32 size, const void *from) = (void *)115;

SECTION("tp_btf/block_rq_complete")
int on_complete(u64 *arguments) {
  struct request *request = (struct request *)arguments[0];
  u32 completed_bytes = arguments[2];
  u32 operation = request->cmd_flags & OPERATION_MASK;
  u64 start_ns = request->start_time_ns;
  // A request may complete in parts, and once more, with no bytes, after a cache flush.
  if (operation > WRITE || !completed_bytes || completed_bytes < request->__data_len || !start_ns)
    return 0;

  struct gendisk *gendisk = FIELD_EXISTS(request->rq_disk) ? request->rq_disk : request->q->disk;
  struct name name = {};
  probe_read_kernel_str(name.text, sizeof name.text, gendisk->disk_name);
  struct disk *disk = map_lookup_elem(&disks, &name);
  u64 now_ns = ktime_get_ns();
  if (!disk || now_ns < start_ns) return 0;

  u64 duration_ns = now_ns - start_ns;
  u32 bucket = 0;
  while (bucket < BOUNDS && duration_ns > bounds_ns[bucket])
    bucket++;
  struct histogram *histogram = &disk->by_operation[operation];
  __sync_fetch_and_add(&histogram->buckets[bucket], 1);
  __sync_fetch_and_add(&histogram->sum_ns, duration_ns);
  return 0;
}

char license_name[] SECTION("license") = "GPL";

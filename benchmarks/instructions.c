// A plugin for QEMU's user mode on 64-bit ARM. At each write to standard output, it prints how many
// instructions have been executed since the last one. The program must run on one thread.

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

// Distributions do not ship QEMU's header.
typedef uint64_t word;
struct block;
size_t qemu_plugin_tb_n_insns(const struct block *);
void qemu_plugin_register_vcpu_tb_trans_cb(word, void (*)(word, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_syscall_cb(word, void (*)(word, unsigned, int64_t, word));

enum { WRITE = 64, STANDARD_OUTPUT = 1 };
int qemu_plugin_version = 1;
static word executed;

static void on_execution(unsigned cpu, void *instructions) { executed += (size_t)instructions; }

static void on_translation(word plugin, struct block *block) {
  qemu_plugin_register_vcpu_tb_exec_cb(block, on_execution, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void on_system_call(word plugin, unsigned cpu, int64_t call, word file) {
  if (call == WRITE && file == STANDARD_OUTPUT) {
    fprintf(stderr, "%" PRIu64 " instructions for ", executed);
    executed = 0;
  }
}

int qemu_plugin_install(word plugin) {
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
  qemu_plugin_register_vcpu_syscall_cb(plugin, on_system_call);
  return 0;
}

// The files of deploy/. Ansible is real; kubectl is a script, since there is no cluster. The lab runs the Slurm check.
#include <filesystem>

#include "core/documents.h"
#include "fleet/cluster.h"
#include "support/paths.h"

namespace rocecheck::test::fleet_deploy_test {
namespace {

std::string with_program(const TempDir& files) {
  std::filesystem::create_symlink(program_path(), files.path("rocecheck"));
  return fmt::format("cd {0}; export PATH={0}:$PATH HOME={0} LC_ALL=C.UTF-8; ", shell_word(files.path()));
}

TEST(Deploy, ThePlaybookSendsThePolicyAndNamesAHostThatGaveNoReport) {
  const TempDir files;
  files.write("inventory",
              "here ansible_connection=local ansible_python_interpreter=/usr/bin/python3\n"
              "gone ansible_connection=local ansible_python_interpreter=/nonexistent\n");
  files.write("policy.json", R"({"ports": [{"role": "fabric", "count": 4000}]})");
  files.write("rocecheck-reports/gone.json", report_json(node_report(1)));
  const Outcome outcome = run_shell(
      with_program(files) +
      "ansible-playbook -i inventory -e rocecheck_policy=$PWD/policy.json -e rocecheck_facts_dir=$PWD/facts " +
      R"(-e '{"rocecheck_options": ["--passive"]}' )" + shell_word(source_path("deploy/ansible/rocecheck.yml")));
  EXPECT_NE(outcome.code, 0);
  ASSERT_THAT(outcome.out, HasSubstr("fleet.reports (gone): there is no report")) << outcome.err;
  const Report report = parse_report(read_file(files.path("rocecheck-reports/here.json")), "here.json");
  EXPECT_EQ(report.run.policy.ports.at(0).count, 4000);
  EXPECT_TRUE(report.run.passive);
  EXPECT_THAT(read_file(files.path("facts/rocecheck.fact")),
              AllOf(HasSubstr(R"("ready": false)"), HasSubstr(R"("verdict": "fail")"), HasSubstr(R"("nic.)")));
}

TEST(Deploy, TheDaemonSetsCommandWritesAReport) {
  const TempDir files;
  const Outcome script = run_shell(
      "/usr/bin/python3 -c 'import sys, yaml; "
      "print(yaml.safe_load(sys.stdin)[\"spec\"][\"template\"][\"spec\"][\"containers\"][0][\"command\"][2])' <" +
      shell_word(source_path("deploy/kubernetes/daemonset.yaml")) +
      " | sed '/chroot .host/d; s|/reports/||g; s|sleep 600.*|exit 0|'");
  const std::string start = with_program(files);
  ASSERT_EQ(run_shell(start + script.out).code, 0);
  EXPECT_TRUE(parse_report(read_file(files.path("report.json")), "report.json").run.passive);
  EXPECT_EQ(run_shell(start + "rocecheck() { return 1; }\n" + script.out).code, 2);
}

TEST(Deploy, TheHealthCheckResumesOnlyWhatItDrained) {
  const TempDir files;
  for (const auto& [name, script] :
       {std::pair{"rocecheck", "exit 0"},
        std::pair{"scontrol", R"(if [ "$1" = show ]; then cat node; else echo "$*"; fi)"}}) {
    std::filesystem::permissions(files.write(name, std::string("#!/bin/sh\n") + script),
                                 std::filesystem::perms::owner_all);
  }
  for (const auto& [node, update] : std::map<std::string, std::string>{
           {"State=IDLE+DRAIN\n   Reason=rocecheck: fail link.state", "update NodeName=n1 State=RESUME\n"},
           {"State=IDLE+DRAIN\n   Reason=new fan, says rocecheck: fail", ""},
           {"State=DOWN+DRAIN\n   Reason=rocecheck: fail link.state", ""}}) {
    files.write("node", node);
    EXPECT_EQ(run_shell(fmt::format("cd {0} && env -i PATH={0} SLURMD_NODENAME=n1 {1}", shell_word(files.path()),
                                    shell_word(source_path("deploy/slurm/rocecheck-health"))))
                  .out,
              update);
  }
}

TEST(Deploy, CollectMergesThePodsReportsAndNamesANodeWithoutOne) {
  const TempDir files;
  files.write("pod-a", report_json(node_report(1)));
  std::filesystem::permissions(files.write("kubectl", R"(#!/bin/sh
case "$1 $2" in
  'get nodes') printf 'node1\nnode2\nnode3\n' ;;
  'get pods') printf 'pod-a   node1\npod-b   node2\n' ;;
  *) cat "$2" ;;
esac
)"),
                               std::filesystem::perms::owner_all);
  const Outcome outcome =
      run_shell(with_program(files) + shell_word(source_path("deploy/kubernetes/collect")) + " reports");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.out, HasSubstr("fleet.reports (node[2-3]): there is no report"));
}

}  // namespace
}  // namespace rocecheck::test::fleet_deploy_test

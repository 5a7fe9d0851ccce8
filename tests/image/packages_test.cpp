#include "node/model/packages.h"

#include <cerrno>
#include <random>

#include "image/fake_image.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::image_packages_test {
namespace {

const std::vector<std::string> in_the_spec{"libibverbs 2:48.0-1.el9", "ucx 1.14.1-1.el9", "ucx-ib 1.14.1-1.el9"};

Seen<Packages> packages_of(const FakeImage& image) {
  return image.judge({"image.packages"}).inventory.sections.get(packages_section);
}

std::vector<std::string> listing(const FakeImage& image) {
  const Seen<Packages> packages = packages_of(image);
  std::vector<std::string> lines;
  for (const Package& package : packages.or_assume({}).installed) {
    lines.push_back(package.name + " " + package.version);
  }
  return packages ? lines : std::vector{packages.why().reason};
}

FakeImage with_database(const std::string& path, const std::string& bytes) {
  FakeImage image = FakeImage::el9();
  image.files.remove("/var/lib/rpm");
  image.files.write(path, bytes);
  return image;
}

class RpmDatabase : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const std::string& format = GetParam();
    name = format == "sqlite" ? "rpmdb.sqlite" : (format == "ndb" ? "Packages.db" : "Packages");
    const Outcome made = run_shell(
        format == "ndb"
            ? fmt::format("zcat {} >{}", shell_word(source_path("tests/image/rpm/Packages.db.gz")), folder.path(name))
            : fmt::format("{} {} {}", shell_word(source_path("tests/image/rpm/make-database")), format, folder.path()));
    ASSERT_EQ(made.code, 0) << made.err;
    bytes = read_file(folder.path(name));
  }

  TempDir folder;
  std::string name;
  std::string bytes;
};

TEST_P(RpmDatabase, ListsWhatRpmInstalled) {
  EXPECT_EQ(listing(with_database("/var/lib/rpm/" + name, bytes)), in_the_spec);
  EXPECT_EQ(listing(with_database("/usr/lib/sysimage/rpm/" + name, bytes)), in_the_spec);
  if (GetParam() != "ndb") {
    const Outcome rpm = run_shell(fmt::format(
        "rpm --dbpath {} --define '_db_backend {}' -qa --qf '%{{NAME}} %{{EVR}}\\n' | grep -v filler | LC_ALL=C sort",
        folder.path(), GetParam() == "sqlite" ? "sqlite" : "bdb_ro"));
    EXPECT_EQ(rpm.out, join(in_the_spec, "\n") + "\n") << rpm.err;
  }
}

TEST_P(RpmDatabase, CutShortItIsUnknown) {
  for (const std::size_t length : {std::size_t{0}, std::size_t{20}, std::size_t{4096}, bytes.size() / 2}) {
    EXPECT_THAT(with_database("/var/lib/rpm/" + name, bytes.substr(0, length)).check("image.packages"),
                ElementsAre(is(Status::unknown, name)))
        << length;
  }
}

TEST_P(RpmDatabase, GarbledItIsReadOrUnknown) {
  std::mt19937 random(static_cast<unsigned>(bytes.size()));
  FakeImage image = with_database("/var/lib/rpm/" + name, bytes);
  for (int round = 0; round < 60; ++round) {
    std::string garbled = bytes;
    for (int count = 0; count < 8; ++count) {
      // The start of a page is where its structure is.
      garbled[((random() % (bytes.size() / 4096)) * 4096 * (count % 2)) + (random() % 128)] =
          static_cast<char>(random());
    }
    image.files.write("/var/lib/rpm/" + name, garbled);
    EXPECT_FALSE(packages_of(image).missing(Gap::absent));
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, RpmDatabase, testing::Values("sqlite", "ndb", "bdb", "bdb-big-endian"));

TEST(RpmSqlite, AWriteAheadLogIsApplied) {
  const TempDir folder;
  const Outcome made =
      run_shell(fmt::format("{} sqlite {} && cd {} && sqlite3 rpmdb.sqlite \"DELETE FROM Name WHERE key = 'ucx-ib'\" "
                            "'.shell cp rpmdb.sqlite db && cp rpmdb.sqlite-wal wal'",
                            shell_word(source_path("tests/image/rpm/make-database")), folder.path(), folder.path()));
  ASSERT_EQ(made.code, 0) << made.err;
  FakeImage image = with_database("/var/lib/rpm/rpmdb.sqlite", read_file(folder.path("db")));
  EXPECT_EQ(listing(image), in_the_spec);
  image.files.write("/var/lib/rpm/rpmdb.sqlite-wal", read_file(folder.path("wal")));
  EXPECT_THAT(listing(image), ElementsAre(in_the_spec[0], in_the_spec[1]));
}

TEST(DpkgDatabase, OnlyInstalledPackagesCount) {
  FakeImage image = FakeImage::debian();
  image.files.write("/var/lib/dpkg/status",
                    "Package: libucx0\nStatus: hold ok installed\nArchitecture: amd64\nVersion: 1.13.1-1\n\n"
                    "Package: libucx0\nStatus: hold ok installed\nArchitecture: i386\nVersion: 1.13.1-1\n\n"
                    "Package: bash\nStatus: install ok installed\nVersion: 5\nDescription: x\n Package: ucx\n\n"
                    "Package: ucx-utils\nStatus: deinstall ok config-files\nVersion: 1\n\n"
                    "Package: rdma-core\nStatus: install ok half-configured\nVersion: 44\n");
  EXPECT_THAT(listing(image), ElementsAre("libucx0 1.13.1-1"));
  EXPECT_THAT(image.check("image.packages"), ElementsAre(is(Status::warn, "did not finish installing rdma-core")));
  image.files.write("/var/lib/dpkg/status", "Package: libucx0\nStatus: inst");
  EXPECT_THAT(image.check("image.packages"), ElementsAre(is(Status::unknown, "cut short")));
  image.files.deny("/var/lib/dpkg", EACCES);
  EXPECT_THAT(image.check("image.packages"), ElementsAre(is(Status::unknown, "Permission denied")));
}

TEST(DpkgDatabase, AgreesWithDpkgQueryOnThisMachine) {
  const Outcome ours =
      run_shell(shell_word(program_path()) +
                " check --only ucx.installed --format json | jq -r "
                "'.inventory.packages.installed[] | select(.name | test(\"ibverbs\")) | .name + \" \" + .version'");
  const Outcome theirs = run_shell(
      "dpkg-query -W -f '${db:Status-Status} ${Package} ${Version}\\n' '*ibverbs*' | sed -n 's/^installed //p' | "
      "LC_ALL=C sort -u");
  EXPECT_THAT(theirs.out, HasSubstr("libibverbs1"));
  EXPECT_EQ(ours.out, theirs.out);
}

void install_ucx(MemoryFiles& files, const std::string& libraries, const std::vector<std::string>& modules) {
  files.write(libraries + "/libucp.so.0", "ELF");
  for (const std::string& module : modules) {
    files.write(fmt::format("{}/ucx/libuct_{}.so.0.0.0", libraries, module), "ELF");
    files.symlink(fmt::format("{}/ucx/libuct_{}.so.0", libraries, module), fmt::format("libuct_{}.so.0.0.0", module));
  }
}

TEST(UcxInstalled, MissingIsAFailureOnlyWhereItIsNeeded) {
  FakeNode node;
  EXPECT_THAT(run_check("ucx.installed", node), ElementsAre(is(Status::skip)));
  node.set_policy(R"("workloads": ["ucx"])");
  EXPECT_THAT(run_check("ucx.installed", node),
              ElementsAre(is(Status::fail, "not installed", "apt-get install -y libucx0")));
  install_ucx(node.files, "/usr/lib/x86_64-linux-gnu", {"ib", "rdmacm", "cma"});
  EXPECT_THAT(run_check("ucx.installed", node), ElementsAre(is(Status::pass, "cma, ib, rdmacm")));
  node.files.remove("/usr/lib");
  EXPECT_THAT(run_check("ucx.installed", node), ElementsAre(is(Status::unknown)));
}

TEST(UcxInstalled, TheFixFollowsThePackageDatabase) {
  FakeImage image = FakeImage::el9();
  image.run.workloads = {"ucx"};
  install_ucx(image.files, "/usr/lib64", {"ib"});
  EXPECT_THAT(image.check("ucx.installed"),
              ElementsAre(is(Status::warn, "rdmacm, cma", "dnf install -y ucx-rdmacm ucx-cma")));
  install_ucx(image.files, "/usr/lib64", {"rdmacm", "cma"});
  EXPECT_THAT(image.check("ucx.installed"), ElementsAre(is(Status::pass, "ucx-ib 1.14.1-1.el9")));
  image.files.remove("/usr/lib64/ucx/libuct_ib.so.0.0.0");
  EXPECT_THAT(image.check("ucx.installed"), ElementsAre(is(Status::fail, "falls back on TCP", "Reinstall")));
  image.run.workloads.clear();
  EXPECT_THAT(image.check("ucx.installed"), ElementsAre(is(Status::warn, "falls back on TCP")));
}

}  // namespace
}  // namespace rocecheck::test::image_packages_test

#include <cerrno>

#include "image/fake_image.h"
#include "image/model/image.h"
#include "image/model/image_kernels.h"
#include "support/program.h"

namespace rocecheck::test::image_kernels_test {
namespace {

const std::string debian_modules = std::string("/usr/lib/modules/") + debian_kernel;
const std::string el9_modules = std::string("/usr/lib/modules/") + el9_kernel;
const std::string el9_entry = fmt::format("/boot/loader/entries/9f1c-{}.conf", el9_kernel);

std::string default_kernel(const FakeImage& image) {
  return image.judge({"image.kernel"}).inventory.sections.get(image_kernels_section).boots.or_assume("unknown");
}

TEST(ImageKernels, HealthyImagesHaveNoFaults) {
  for (FakeImage image : {FakeImage::debian(), FakeImage::el9()}) {
    image.run.profiles = {"connectx", "broadcom"};
    EXPECT_THAT(image.faults(), IsEmpty());
    EXPECT_THAT(image.check("image.modules"), Each(is(Status::pass, "mlx5_core, mlx5_ib, bnxt_en, bnxt_re, ib_core")));
  }
}

TEST(ImageKernels, AMissingDriverFailsOnlyForItsVendor) {
  FakeImage image = FakeImage::debian();
  image.drop_module(debian_kernel, "bnxt_re");
  image.drop_module(debian_kernel, "mlx4_ib");
  EXPECT_THAT(image.faults(), IsEmpty());
  image.set_policy(R"("ports": [{"model": "ConnectX-3 Pro"}])");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.modules", Status::fail, "has no mlx4_ib")));
  image.run.profiles = {"broadcom"};
  EXPECT_THAT(image.faults(), ElementsAre(is("image.modules", Status::fail, "has no bnxt_re", "vendor's driver")));
}

TEST(ImageKernels, WithoutAProfileTheVerdictIsIncomplete) {
  FakeImage image = FakeImage::debian();
  image.run.profiles.clear();
  EXPECT_THAT(image.faults(), ElementsAre(is("image.profile", Status::unknown, "no adapter was named", "--profile")));
}

TEST(ImageKernels, BuiltInDriversCountAndCannotBeBlacklisted) {
  FakeImage image = FakeImage::debian();
  image.drop_module(debian_kernel, "mlx5_ib");
  image.files.write(debian_modules + "/modules.builtin", "kernel/drivers/infiniband/hw/mlx5/mlx5_ib.ko\n");
  image.files.write("/etc/modprobe.d/off.conf", "blacklist mlx5_ib\n");
  EXPECT_THAT(image.faults(), IsEmpty());
}

TEST(ImageKernels, RdmaCmIsVitalOnlyToSome) {
  FakeImage image = FakeImage::debian();
  image.drop_module(debian_kernel, "rdma_ucm");
  EXPECT_THAT(image.check("image.modules"), ElementsAre(is(Status::warn, "no rdma_ucm")));
  image.run.workloads = {"ceph"};
  EXPECT_THAT(image.check("image.modules"), ElementsAre(is(Status::fail, "no rdma_ucm")));
}

TEST(ImageKernels, TheIndexAndTheFilesMustAgree) {
  FakeImage image = FakeImage::debian();
  image.files.remove(debian_modules + "/kernel/net/tls/tls.ko");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.modules", Status::fail, "tls.ko, which is not there")));
  image.files.remove(debian_modules + "/modules.dep");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.modules", Status::fail, "depmod has not run", "depmod 6.1.0-30")));
}

TEST(ImageKernels, AnEmptyModuleCannotLoad) {
  FakeImage image = FakeImage::debian();
  image.files.write(debian_modules + "/kernel/net/tls/tls.ko", "");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.modules", Status::fail, "tls.ko, which is not there or is empty")));
}

TEST(ImageKernels, AnUnreadableIndexIsUnknown) {
  FakeImage image = FakeImage::debian();
  image.files.deny(debian_modules + "/modules.dep", EACCES);
  EXPECT_THAT(image.check("image.modules"), ElementsAre(is(Status::unknown, "Permission denied")));
}

TEST(ImageKernels, OnlyTheKernelThatBootsFails) {
  FakeImage image = FakeImage::el9();
  image.drop_module(el9_old_kernel, "mlx5_ib");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.modules", Status::warn, el9_old_kernel)));
  image.run.sections.edit(image_request_section).kernel = el9_old_kernel;
  EXPECT_THAT(image.faults(), ElementsAre(is("image.modules", Status::fail, el9_old_kernel)));
}

TEST(DefaultKernel, FollowsGrubenvByIdTitleOrPosition) {
  FakeImage image = FakeImage::el9();
  EXPECT_EQ(default_kernel(image), el9_kernel);
  for (const std::string& saved : {fmt::format("9f1c-{}", el9_old_kernel),
                                   fmt::format("Rocky Linux ({}) 9.5", el9_old_kernel), std::string("1")}) {
    image.files.write("/boot/grub2/grubenv", "saved_entry=" + saved + "\n");
    EXPECT_EQ(default_kernel(image), el9_old_kernel) << saved;
  }
  image.files.write("/boot/grub2/grubenv", "saved_entry=of-another-machine\n");
  EXPECT_EQ(default_kernel(image), el9_kernel);
}

TEST(DefaultKernel, FollowsGrubSubmenus) {
  FakeImage image = FakeImage::debian();
  image.add_kernel("6.1.0-9-amd64");
  EXPECT_EQ(default_kernel(image), debian_kernel);
  const std::string menu = R"(
menuentry 'Debian GNU/Linux' --class debian $menuentry_id_option 'gnulinux-simple' {
	if [ x$grub_platform = xxen ]; then insmod xzio; fi
	linux	/boot/vmlinuz-6.1.0-30-amd64 root=/dev/sda1 ro
}
submenu 'Advanced options' $menuentry_id_option 'advanced' {
	menuentry 'Linux 30' $menuentry_id_option 'new' {
		linux	/boot/vmlinuz-6.1.0-30-amd64 ro
	}
	menuentry 'Linux 9' $menuentry_id_option 'old' {
		linux	/boot/vmlinuz-6.1.0-9-amd64 ro
	}
}
)";
  for (const auto& [choice, release] : std::map<std::string, std::string>{{"0", debian_kernel},
                                                                          {"1>1", "6.1.0-9-amd64"},
                                                                          {"advanced>old", "6.1.0-9-amd64"},
                                                                          {"Advanced options>Linux 9", "6.1.0-9-amd64"},
                                                                          {"Linux 9", debian_kernel}}) {
    image.files.write("/boot/grub/grub.cfg", "set default=\"" + choice + "\"" + menu);
    EXPECT_EQ(default_kernel(image), release) << choice;
  }
}

TEST(DefaultKernel, FollowsSystemdBoot) {
  FakeImage image = FakeImage::el9();
  image.files.remove("/boot/grub2");
  image.files.write("/boot/loader/loader.conf", "timeout 3\ndefault *el9_4*\n");
  EXPECT_EQ(default_kernel(image), el9_old_kernel);
}

TEST(DefaultKernel, IsUnknownWhereTheChoiceIsHidden) {
  FakeImage image = FakeImage::el9();
  image.files.remove("/boot/grub2/grubenv");
  image.files.symlink("/boot/grub2/grubenv", "../efi/EFI/rocky/grubenv");
  EXPECT_THAT(image.check("image.kernel"), ElementsAre(is(Status::unknown, "which is not mounted", "--kernel")));
  image = FakeImage::debian();
  image.add_kernel("6.1.0-9-amd64");
  image.files.write("/etc/default/grub", "GRUB_DEFAULT=\"1>2\"\n");
  EXPECT_THAT(image.check("image.kernel"), ElementsAre(is(Status::unknown, "GRUB_DEFAULT")));
}

TEST(DefaultKernel, AMenuThatNamesARemovedKernelFails) {
  FakeImage image = FakeImage::el9();
  image.files.remove(el9_modules);
  image.files.remove(std::string("/boot/vmlinuz-") + el9_kernel);
  EXPECT_THAT(image.faults(), ElementsAre(is("image.kernel", Status::fail, "is not installed")));
}

TEST(ImageMounts, AnUnmountedBootOrVarIsUnknownAndFailsNothing) {
  for (const std::string folder : {"/boot", "/var"}) {
    for (FakeImage image : {FakeImage::el9(), FakeImage::debian()}) {
      image.files.remove(folder);
      image.files.make_directory(folder);
      EXPECT_THAT(image.faults(),
                  Contains(is(folder == "/boot" ? "image.kernel" : "image.packages", Status::unknown, "not mounted")));
      EXPECT_EQ(image.judge({"image.*"}).verdict, Verdict::incomplete);
    }
  }
}

TEST(ImageMounts, ARootWithNoKernelFailsOnceUnlessItIsAContainer) {
  FakeImage image = FakeImage::debian();
  image.files.remove("/boot");
  image.files.remove("/usr/lib/modules");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.kernel", Status::fail, "no kernel", "--container")));
  EXPECT_THAT(image.check("image.modules"), ElementsAre(is_blocked_by("image.kernel")));
  image.run.sections.edit(image_request_section).container = true;
  EXPECT_THAT(problems(image.judge({"image.*"})), IsEmpty());
}

TEST(ImageBlacklist, EachKindOfRuleIsNamedWithItsPlace) {
  for (const char* rule :
       {"blacklist mlx5_ib", "blacklist mlx5-core # for now", "install ib_uverbs /bin/false",
        "install \\\n tls /bin/true", "alias mlx5_ib off", "install mlx5_i* /bin/echo not here; exit 1"}) {
    FakeImage image = FakeImage::debian();
    image.files.write("/etc/modprobe.d/cis.conf", fmt::format("# hardening\n{}\n", rule));
    EXPECT_THAT(image.faults(),
                ElementsAre(is("image.blacklist", Status::fail, "from loading", "/etc/modprobe.d/cis.conf:2")))
        << rule;
  }
}

TEST(ImageBlacklist, RulesThatModprobeWouldNotApplyAreNoFault) {
  FakeImage image = FakeImage::debian();
  image.files.write("/etc/modprobe.d/a.conf",
                    "#blacklist mlx5_ib\nblacklist ib_core\nblacklist tls\nblacklist bnxt_re\n"
                    "install mlx5_core /sbin/modprobe --ignore-install mlx5_core && /bin/true\n");
  image.files.write("/etc/modprobe.d/b.conf.disabled", "blacklist mlx5_ib\n");
  image.files.write("/usr/lib/modprobe.d/vendor.conf", "blacklist mlx5_ib\n");
  image.files.symlink("/etc/modprobe.d/vendor.conf", "/dev/null");
  EXPECT_THAT(image.faults(), IsEmpty());
}

TEST(ImageBlacklist, OpenibdGetsPastABlacklistButNotAnInstallRule) {
  FakeImage image = FakeImage::debian();
  image.add_service("openibd.service");
  image.files.write("/etc/modprobe.d/a.conf", "blacklist mlx5_ib\n");
  EXPECT_THAT(image.faults(), ElementsAre(is(Status::warn, "unless openibd loads it")));
  image.files.write("/etc/modprobe.d/b.conf", "install mlx5_ib /bin/false\n");
  EXPECT_THAT(image.faults(), ElementsAre(is(Status::fail, "install mlx5_ib", "a.conf:1 and")));
}

TEST(ImageBlacklist, TheCommandLineCounts) {
  FakeImage image = FakeImage::el9();
  image.replace(el9_entry, " ro\n", " ro modprobe.blacklist=nouveau,mlx5_ib\n");
  EXPECT_THAT(image.faults(),
              ElementsAre(is("image.blacklist", Status::fail, "modprobe.blacklist=mlx5_ib", el9_entry)));
  image.replace(el9_entry, "modprobe.blacklist=nouveau,mlx5_ib", "$kernelopts");
  image.replace("/boot/grub2/grubenv", "saved_entry", "kernelopts=quiet module_blacklist=ib_core\nsaved_entry");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.blacklist", Status::fail, "module_blacklist=ib_core")));
  image = FakeImage::debian();
  image.files.write("/etc/default/grub", "GRUB_CMDLINE_LINUX=\"modprobe.blacklist=mlx5_core\"\n");
  image.files.write("/etc/default/grub.d/a.cfg", "GRUB_CMDLINE_LINUX=\"$GRUB_CMDLINE_LINUX quiet\"\n");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.blacklist", Status::fail, "mlx5_core")));
}

TEST(ImageDcb, IsNeededOnlyForLosslessRoce) {
  FakeImage image = FakeImage::debian();
  image.replace(std::string("/boot/config-") + debian_kernel, "CONFIG_MLX5_CORE_EN_DCB=y",
                "# CONFIG_MLX5_CORE_EN_DCB is not set");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.dcb", Status::fail, "CONFIG_MLX5_CORE_EN_DCB")));
  image.set_policy(R"("qos": {"mode": "lossy"})");
  EXPECT_THAT(image.faults(), IsEmpty());
  image.replace(std::string("/boot/config-") + debian_kernel, "CONFIG_MLX5_CORE_EN=y", "");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.modules", Status::fail, "no Ethernet ports")));
}

TEST(ImageFirmware, IntelFailsAndChelsioWarnsWithoutIt) {
  FakeImage image = FakeImage::el9();
  image.run.profiles = {"chelsio"};
  EXPECT_THAT(image.faults(), AllOf(Not(IsEmpty()), Each(is("image.firmware", Status::warn, "cxgb4/t6fw.bin"))));
  image.run.profiles = {"intel"};
  image.files.symlink("/usr/lib/firmware/intel/ice/ddp/ice.pkg.xz", "ice-1.3.36.0.pkg.xz");
  EXPECT_THAT(image.faults(), Contains(is("image.firmware", Status::fail, "Safe Mode", "linux-firmware")));
  image.files.write("/usr/lib/firmware/intel/ice/ddp/ice-1.3.36.0.pkg.xz", "");
  EXPECT_THAT(image.faults(), Contains(is("image.firmware", Status::fail, "ice.pkg")));
  image.files.write("/usr/lib/firmware/intel/ice/ddp/ice-1.3.36.0.pkg.xz", "firmware");
  EXPECT_THAT(image.faults(), IsEmpty());
}

TEST(ImageOutOfTree, AVendorsBuildForAnotherKernelFailsUnlessWeakUpdatesLinksIt) {
  FakeImage image = FakeImage::el9();
  image.add_module(el9_old_kernel, "extra/mlnx-ofa_kernel/mlx5_ib.ko");
  EXPECT_THAT(image.faults(),
              ElementsAre(is("image.out-of-tree", Status::fail, "boots with the distribution's", "dkms")));
  const std::string built = fmt::format("/lib/modules/{}/extra/mlnx-ofa_kernel/mlx5_ib.ko", el9_old_kernel);
  image.files.write(built, fmt::format("vermagic={} SMP modversions {}", el9_old_kernel, '\0'));
  image.add_module(el9_kernel, "weak-updates/mlx5_ib.ko");
  image.files.remove(el9_modules + "/weak-updates/mlx5_ib.ko");
  image.files.symlink(el9_modules + "/weak-updates/mlx5_ib.ko", built);
  EXPECT_THAT(image.faults(), IsEmpty());
  image.files.remove(std::string("/usr/lib/modules/") + el9_old_kernel + "/extra");
  EXPECT_THAT(image.faults(),
              Contains(is("image.modules", Status::fail, "weak-updates/mlx5_ib.ko, which is not there")));
}

TEST(ImageOutOfTree, ADriverThatOnlyARemovedKernelHadGivesOneFailure) {
  FakeImage image = FakeImage::debian();
  image.run.profiles = {"broadcom"};
  image.drop_module(debian_kernel, "bnxt_re");
  image.files.write("/lib/modules/6.1.0-9-amd64/updates/dkms/bnxt_re.ko", "\177ELF");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.out-of-tree", Status::fail, "is for 6.1.0-9-amd64")));
  EXPECT_THAT(image.check("image.modules"), ElementsAre(is_blocked_by("image.out-of-tree")));
}

TEST(ImageOutOfTree, ACopiedModuleIsToldByItsVersionMagic) {
  for (const auto& [magic, status] : std::map<std::string, Status>{{std::string(debian_kernel) + " SMP", Status::pass},
                                                                   {"6.1.0-9-amd64 SMP", Status::fail},
                                                                   {"6.1.0-9-amd64 SMP modversions", Status::warn}}) {
    FakeImage image = FakeImage::debian();
    image.add_module(debian_kernel, "updates/mlx5_ib.ko.xz");
    image.files.write(debian_modules + "/updates/mlx5_ib.ko.xz",
                      run_shell("{ head -c 131066 /dev/zero; printf 'vermagic=" + magic + " \\0'; } | xz").out);
    EXPECT_THAT(image.check("image.out-of-tree"), ElementsAre(is(status))) << magic;
  }
}

TEST(ImageVerbs, AProviderMustBeBuiltForThisLibibverbs) {
  FakeImage image = FakeImage::el9();
  image.files.write("/usr/lib64/libibverbs.so.1", fmt::format("\177ELF{0}lib%s-rdmav57.so{0}", '\0'));
  EXPECT_THAT(image.faults(), ElementsAre(is("verbs.provider", Status::fail, "loads only libmlx5-rdmav57.so")));
  image.files.write("/usr/lib64/libmlx5-rdmav57.so", "\177ELF");
  EXPECT_THAT(image.check("image.provider-build"), ElementsAre(is(Status::pass)));
}

TEST(ImageVerbs, AProviderCountsOnlyWhereLibibverbsWouldFindIt) {
  FakeImage image = FakeImage::debian();
  image.files.remove("/usr/lib/x86_64-linux-gnu/libibverbs/libmlx5-rdmav34.so");
  image.files.write("/opt/lib/libmlx5-rdmav34.so", "\177ELF");
  image.files.write("/etc/ld.so.conf.d/opt.conf", "/opt/lib\ninclude /etc/ld.so.conf\n");
  image.files.write("/etc/ld.so.conf", "");
  const auto missing = ElementsAre(is("verbs.provider", Status::fail, "is not installed"));
  EXPECT_THAT(image.faults(), missing);
  image.files.write("/etc/ld.so.conf", "include ld.so.conf.d/*.conf\n");
  EXPECT_THAT(image.faults(), IsEmpty());
  image.files.write("/etc/libibverbs.d/mlx5.driver", "driver /srv/libmlx5\n");
  EXPECT_THAT(image.faults(), missing);
  image.files.write("/etc/libibverbs.d/mlx5.driver", "driver /opt/lib/libmlx5\n");
  EXPECT_THAT(image.faults(), IsEmpty());
}

TEST(ImageVerbs, BroadcomsOwnDriverNeedsItsOwnProvider) {
  FakeImage image = FakeImage::debian();
  image.run.profiles = {"broadcom"};
  image.add_module(debian_kernel, "updates/dkms/bnxt_re.ko");
  EXPECT_THAT(image.faults(), ElementsAre(is("image.provider-build", Status::warn, "another ABI", "libbnxt_re")));
  image.files.remove("/usr/lib/x86_64-linux-gnu/libibverbs/libbnxt_re-rdmav34.so");
  image.files.write("/etc/ld.so.conf", "/usr/local/lib\n");
  image.files.write("/usr/local/lib/libbnxt_re-rdmav34.so", "\177ELF");
  EXPECT_THAT(image.faults(), IsEmpty());
}

TEST(ImageVerbs, LibrariesAndTheVendorsProviderAreJudgedAsOnANode) {
  FakeImage image = FakeImage::el9();
  image.files.remove("/etc/libibverbs.d/mlx5.driver");
  EXPECT_THAT(image.faults(), ElementsAre(is("verbs.provider", Status::fail, "is not registered")));
  image.files.remove("/usr/lib64/libibverbs.so.1");
  EXPECT_THAT(image.faults(), ElementsAre(is("verbs.library", Status::fail, "", "dnf install -y libibverbs")));
}

TEST(ImageVerbs, AnEmptyLibraryOrProviderIsToBeReinstalled) {
  FakeImage image = FakeImage::el9();
  image.files.write("/usr/lib64/libibverbs/libmlx5-rdmav34.so", "");
  EXPECT_THAT(image.faults(), ElementsAre(is("verbs.provider", Status::fail, "", "Reinstall")));
  image.files.write("/usr/lib64/libibverbs.so.1", "");
  EXPECT_THAT(image.faults(),
              ElementsAre(is("verbs.library", Status::fail, "", "libibverbs.so.1 is an empty file. Reinstall")));
}

}  // namespace
}  // namespace rocecheck::test::image_kernels_test

"""Disks, partitions and file systems."""

from ai_cli.core.effects import Kind
from ai_cli.safety import disasters, values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    REPORTS,
    Has,
    Rule,
    administers,
    changes,
    destroys,
    edits,
    ignored,
    wipes_disk,
    with_operands,
    writes_elsewhere,
)

_mounts = changes("what is mounted")
_disks = Has(Kind.CONFIGURE, "changes disks or volumes")
_partitions = Has(Kind.DESTROY, "edits a partition table")


def _erases(call: Call, value: str = "") -> None:
    """Formatting an image file harms no disk."""
    targets = [word for word in call.arguments if not word.startswith("-")]
    paths = [call.scope.absolute(word) for word in targets]
    if any(
        disasters.is_disk(path) or not values.is_known(word)
        for path, word in zip(paths, targets, strict=True)
    ):
        wipes_disk(call)
    elif targets:
        edits(call, targets[-1])
    else:
        _disks(call)


def _parted(call: Call) -> None:
    commands = set(call.operands[1:])
    if commands & {"mklabel", "mktable", "rm", "mkfs"}:
        _erases(call)
    elif "print" not in commands or commands - {"print", "free", "all", "unit", "s", "MB", "GB"}:
        _partitions(call)


def _partition(call: Call) -> None:
    """Fed from a pipe, it writes the table without anybody looking."""
    (_erases if call.name == "sfdisk" or call.stdin != values.Clue() else _partitions)(call)


RULES = [
    Rule(
        "mkfs mkfs.# mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs newfs_msdos "
        "blkdiscard "
        "nwipe scrub pvcreate",
        raw=True,
        does=_erases,
        risky=["mkfs.ext4 disk.img", "mkswap /swapfile"],
        dangerous=["mkfs -t xfs /dev/vdb", "mkswap /dev/sda2", "mkfs.vfat $DEVICE"],
    ),
    Rule(
        "wipefs",
        "-n|--no-act",
        on={"-a|--all -o|--offset=": _erases},
        safe=["wipefs /dev/sda"],
        dangerous=["wipefs -af /dev/sda"],
    ),
    Rule(
        "fdisk sfdisk gdisk cfdisk",
        "u",
        unless="-l|--list -d|--dump",
        on={"--delete": _erases},
        does=_partition,
        safe=["fdisk -l"],
        risky=["fdisk /dev/sda"],
        dangerous=["sfdisk --delete /dev/sda", "echo -e 'o\\nw' | fdisk /dev/sda"],
    ),
    Rule(
        "sgdisk",
        on={"-Z|--zap-all -z|--zap -o|--clear -d|--delete=": _erases},
        unless="-p|--print",
        does=_partitions,
        dangerous=["sgdisk --zap-all /dev/sda"],
    ),
    Rule(
        "parted",
        "-s|--script -a|--align=",
        unless="-l|--list",
        does=_parted,
        safe=["parted -l", "parted /dev/sda print"],
        dangerous=["parted -s /dev/sda mklabel gpt"],
    ),
    Rule("badblocks", on={"w": _erases}, does=_disks, dangerous=["badblocks -wsv /dev/sda"]),
    Rule(
        "hdparm",
        on={"--security-erase= --security-erase-enhanced= --trim-sector-ranges": _erases},
        unless="Ii",
        does=_disks,
        dangerous=["hdparm --security-erase p /dev/sda"],
    ),
    Rule(
        "nvme",
        sub={"list smart-log id-ctrl": REPORTS, "format sanitize delete-ns": wipes_disk},
        safe=["nvme list"],
        dangerous=["nvme format /dev/nvme0n1"],
    ),
    Rule(
        "cryptsetup",
        "-q|--batch-mode -v -y --type=",
        sub={"status luksDump isLuks": REPORTS, "luksFormat erase luksErase": _erases, "*": _disks},
        dangerous=["cryptsetup luksFormat /dev/sda2"],
    ),
    Rule(
        "mdadm",
        on={"--zero-superblock -C|--create": _erases},
        unless="-D|--detail -E|--examine",
        does=_disks,
        dangerous=["mdadm --zero-superblock /dev/sda1"],
    ),
    Rule(
        "ddrescue",
        operands=(ignored, edits),
        dangerous=["ddrescue -f a.img /dev/sda"],
    ),
    Rule("lvremove vgremove pvremove", does=wipes_disk, dangerous=["lvremove -f vg/root"]),
    Rule("lvs vgs pvs lvdisplay vgdisplay pvdisplay dumpe2fs", safe=["lvs"]),
    Rule("blkid", on={"-g|--garbage-collect -w=": _disks}, safe=["blkid"]),
    Rule(
        "smartctl",
        "-a|--all -x|--xall -i|--info -H|--health -A|--attributes --scan d=",
        strict=True,
        safe=["smartctl -H /dev/sda"],
        risky=["smartctl -t long /dev/sda"],
    ),
    Rule(
        "zpool",
        sub={
            "list status iostat get history": REPORTS,
            "destroy labelclear": wipes_disk,
            "*": _disks,
        },
        safe=["zpool status"],
        dangerous=["zpool destroy tank"],
    ),
    Rule(
        "zfs",
        sub={
            "list get": REPORTS,
            "destroy rollback": destroys("data sets or snapshots"),
            "*": _disks,
        },
        risky=["zfs destroy tank/a@old"],
    ),
    Rule(
        "btrfs",
        sub={
            "filesystem fi subvolume sub device": Rule(
                sub={
                    "show df usage du list": REPORTS,
                    "delete": destroys("subvolumes"),
                    "*": _disks,
                }
            )
        },
        safe=["btrfs filesystem df /"],
    ),
    Rule(
        "mount",
        "-t|--types= -l|--show-labels v",
        strict=True,
        does=with_operands(_mounts),
        safe=["mount -t ext4"],
        risky=["mount -a", "mount /dev/sdb1 /mnt"],
    ),
    Rule("umount eject fusermount sshfs udisksctl", does=_mounts, risky=["umount /mnt"]),
    Rule(
        "swapon",
        "--noheadings --bytes",
        unless="-s|--summary --show?",
        strict=True,
        does=with_operands(administers),
        safe=["swapon --show"],
    ),
    Rule("losetup", unless="-a|--all -l|--list", does=_disks, safe=["losetup -a"]),
    Rule(
        "fsck fsck.# e2fsck resize2fs tune2fs xfs_repair xfs_growfs growpart fstrim partprobe "
        "swapoff lvcreate lvextend lvreduce lvresize vgcreate vgextend",
        does=_disks,
        risky=["fsck /dev/sdb1"],
    ),
    Rule("qemu-img", sub={"info": REPORTS, "*": writes_elsewhere}, safe=["qemu-img info a.qcow2"]),
]

"""WorkTool's commands, by number, with the fields that each takes on the wire."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from banyan.kernel.text import Phrase

Name = Annotated[str, Field(min_length=1, max_length=100)]
Names = Annotated[list[Name], Field(min_length=1, max_length=40)]
Text = Annotated[str, Field(min_length=1, max_length=2000)]
Url = Annotated[str, Field(max_length=1000, pattern=r"^https?://")]


class Wire(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class Friend(Wire):
    name: Name | None = None
    phone: Name | None = None
    mark_name: Name | None = Field(default=None, description="The remark to give them")


class OnDevice(Wire):
    device: Name | None = Field(default=None, description="Needed only if there are several")


class InRooms(OnDevice):
    title_list: Names = Field(description="The rooms' exact titles")


class Say(InRooms):
    received_content: Text


class Mention(Say):
    at_list: Names | None = None


class AboutMessage(InRooms):
    original_content: Text = Field(description="The earlier message's text")
    text_type: int = 1


class Quote(AboutMessage):
    received_name: Name = Field(description="Who wrote the earlier message")
    received_content: Text


class Forward(AboutMessage):
    received_name: Name = Field(description="Who wrote the earlier message")
    name_list: Names = Field(description="Whom to forward it to")


class InGroup(OnDevice):
    group_name: Name


class NewGroup(InGroup):
    select_list: Names = Field(description="Members to add")
    group_announcement: Text | None = None


class EditGroup(InGroup):
    new_group_name: Name | None = None
    new_group_announcement: Text | None = None
    select_list: Names | None = Field(default=None, description="Members to add")
    remove_list: Names | None = None


class AboutFriend(OnDevice):
    friend: Friend


class AboutMember(InGroup):
    friend: Friend


class Named(OnDevice):
    object_name: Name


class File(InRooms):
    object_name: Name = Field(description="The file's name")
    file_url: Url
    file_type: str = Field(default="*", pattern=r"^(image|audio|video|\*)$")


class Link(Say):
    object_name: Name = Field(description="The link's title")
    original_content: Url = Field(description="The link")


class Scan(OnDevice):
    file_url: Url = Field(description="A picture of the code")


@dataclass(frozen=True)
class Command:
    title: Phrase
    arguments: type[OnDevice]


COMMANDS = {
    201: Command(Phrase("停止接收", "stop receiving"), OnDevice),
    202: Command(Phrase("开始接收", "start receiving"), OnDevice),
    203: Command(Phrase("给任意会话发消息", "send to any room"), Mention),
    204: Command(Phrase("引用回复", "reply with a quote"), Quote),
    205: Command(Phrase("转发消息", "forward a message"), Forward),
    206: Command(Phrase("建群", "create a group"), NewGroup),
    207: Command(Phrase("修改群", "edit a group"), EditGroup),
    213: Command(Phrase("加好友或改备注", "add a friend or set a remark"), AboutFriend),
    218: Command(Phrase("发文件", "send a file"), File),
    219: Command(Phrase("解散群", "dissolve a group"), InGroup),
    220: Command(Phrase("从群里加好友", "add a friend from a group"), AboutMember),
    221: Command(Phrase("添加待办", "add a to-do"), Say),
    222: Command(Phrase("打卡", "clock in"), OnDevice),
    223: Command(Phrase("切换企业", "switch company"), Named),
    224: Command(Phrase("发链接", "send a link"), Link),
    225: Command(Phrase("修改群成员", "edit a group member"), AboutMember),
    226: Command(Phrase("撤回消息", "recall a message"), AboutMessage),
    233: Command(Phrase("扫码", "scan a code"), Scan),
    234: Command(Phrase("删除联系人", "delete a contact"), AboutFriend),
}

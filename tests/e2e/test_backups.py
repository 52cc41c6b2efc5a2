from playwright.sync_api import expect

from tests.e2e.browsing import button
from tests.support.process import Server


def test_an_administrator_sets_a_passphrase_and_a_schedule_and_sees_the_first_backup(open_page, tmp_path, new_database):
    with Server(tmp_path, database_url=new_database()) as server:
        page = open_page(server.admin(), "/admin/server#backups", locale="en-US")
        part, dialog = page.locator("#backups"), page.get_by_role("dialog")
        button(part, "Set a passphrase").click()
        dialog.get_by_label("Passphrase", exact=True).fill("correct horse in a banyan")
        dialog.get_by_label("Type it again").fill("correct horse in a banana")
        dialog.get_by_label("Type it again").press("Enter")
        expect(dialog.get_by_role("alert")).to_contain_text("differ")
        dialog.get_by_label("Type it again").fill("correct horse in a banyan")
        dialog.get_by_label("Type it again").press("Enter")
        expect(button(part, "Change the passphrase")).to_be_visible(timeout=60_000)

        part.get_by_label("How often").select_option("day")
        button(part, "Save").click()
        part.get_by_text("1 backup", exact=True).click()
        expect(part).to_contain_text("-encrypted.zip")

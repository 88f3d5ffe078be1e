"""A made-up abstract with its translations, and a text about something else."""

TURKISH = [
    "Bu çalışmada 2019 ile 2021 arasında Ankara'da izlenen 148 hasta incelendi.",
    "Hastaların yaş ortalaması 63 idi ve yüzde 41'i kadındı.",
    "Bütün hastalara ekokardiyografi yapıldı ve sonuçlar iki bağımsız kardiyolog tarafından değerlendirildi.",
    "Diyabeti olanlarda ölüm oranı daha yüksekti (p = 0,02).",
    "Sigara içmek de riski artırdı.",
    "Sonuç olarak, erken tanı hastanede kalış süresini 5 gün kısaltmaktadır.",
    "Yazarlar, desteği için Hacettepe Üniversitesi Araştırma Fonuna içtenlikle teşekkür eder.",
]
ENGLISH = [
    "This study examined 148 patients who were followed in Ankara between 2019 and 2021.",
    "The mean age of the patients was 63, and 41 percent were women.",
    "All patients underwent echocardiography.",
    "The results were assessed by two independent cardiologists.",
    "Mortality was higher in those with diabetes (p = 0.02).",
    "Smoking also raised the risk.",
    "In conclusion, early diagnosis shortens the stay in hospital by 5 days.",
]
LINKS = [[[0], [0]], [[1], [1]], [[2], [2, 3]], [[3], [4]], [[4], [5]], [[5], [6]], [[6], []]]
RECIPE = [
    "Heat the oven.",
    "Rub 250 grams of cold butter into the flour with your fingers until the mixture looks like coarse sand, "
    "then add the sugar and a pinch of salt.",
    "Is the dough too dry?",
    "Add milk!",
    "Roll it out on a floured board, cut it into rounds, and lay them well apart on a tray lined with paper.",
    "Bake for 12 minutes.",
]
